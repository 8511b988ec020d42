"""Stripe's SDK on Tango's own transport, which retries, counts, and follows no redirect elsewhere."""

import logging
from collections.abc import Iterator, Mapping
from typing import Any

import stripe

from tango_core.domain.advice import LINK
from tango_core.domain.errors import AccessRefused, PlatformFault
from tango_core.domain.links import Access, SyncLog
from tango_core.sources.web import PAUSES, Web

# Fields move between versions, so it must not follow the SDK's.
API_VERSION = "2026-12-16.endive"
PAGE = 100
Row = dict[str, Any]

stripe.enable_telemetry = False
# It logs Stripe's error messages, which quote part of the key.
logging.getLogger("stripe").setLevel(logging.WARNING)


class NotPermitted(AccessRefused):
    """The key is good, but may not read this."""


class Missing(PlatformFault):
    def __init__(self, what: str) -> None:
        super().__init__(f"Stripe does not send {what}, so nothing was changed. Sync again later.")


def id_of(reference: Any) -> str:
    """An object comes as its id unless it was expanded."""
    return str(reference["id"] if isinstance(reference, dict) else reference or "")


class _Transport(stripe.HTTPClient):
    name = "tango"

    def __init__(self, web: Web, base: str) -> None:
        super().__init__()
        self._web, self._base = web, base

    def request(
        self, method: str, url: str, headers: Mapping[str, str] | None, post_data: Any = None, **_: Any
    ) -> tuple[str, int, Mapping[str, str]]:
        answer = self._web.request(method, url.removeprefix(self._base), headers=headers)
        return answer.content.decode(), answer.status, answer.headers


class Client:
    def __init__(self, access: Access, log: SyncLog) -> None:
        self.log = log
        self.web = Web(access, "Stripe", log)
        self._sdk = stripe.StripeClient(
            access.secrets["key"],
            stripe_version=API_VERSION,
            base_addresses={"api": access.url},
            http_client=_Transport(self.web, access.url),
            max_network_retries=0,
        )

    def get(self, path: str, **params: Any) -> Row:
        """Empty if there is no such object."""
        try:
            found: Row = self._sdk.raw_request("get", f"/v1/{path}", **params).data
        except stripe.AuthenticationError:
            raise AccessRefused(
                f"Stripe does not accept the key. {LINK.of('stripe')} takes a new one."
            ) from None
        except stripe.PermissionError as error:
            raise NotPermitted(f"The Stripe key may not read {path}: {self._said(error)}.") from None
        except stripe.StripeError as error:
            if error.code == "resource_missing" and "starting_after" not in params:
                return {}
            raise PlatformFault(f"Stripe answered with an error: {self._said(error)}.") from None
        if "data" not in found and path != "account" and not path.endswith(found["id"]):
            raise PlatformFault("Stripe answered for another object than was asked for.")
        return found

    def pages(self, path: str, after: str | None = None, **params: Any) -> Iterator[list[Row]]:
        """Newest first."""
        passed, pauses = {after}, iter(PAUSES)
        while True:
            page = self.get(path, limit=PAGE, **params, **({"starting_after": after} if after else {}))
            if page["has_more"] and page["data"][-1]["id"] in passed:
                self.web.wait_out_repeat(pauses)
                continue
            yield page["data"]
            if not page["has_more"]:
                return
            passed.add(after := page["data"][-1]["id"])
            pauses = iter(PAUSES)

    def every(self, path: str, **params: Any) -> Iterator[Row]:
        return (row for page in self.pages(path, **params) for row in page)

    def whole(self, first: Row, path: str, **params: Any) -> list[Row]:
        """A list inside another object holds only its first few."""
        rows: list[Row] = first["data"]
        return [*rows, *self.every(path, after=rows[-1]["id"], **params)] if first["has_more"] else rows

    def _said(self, error: stripe.StripeError) -> str:
        return self.web.safe(error.user_message)
