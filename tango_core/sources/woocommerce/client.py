"""Asks WooCommerce, past its host's caches, with whichever credentials reach it."""

import re
from base64 import b64encode
from secrets import token_hex
from typing import Any

import httpx2

from tango_core.domain.advice import LINK, option
from tango_core.domain.errors import AccessRefused, PlatformFault
from tango_core.domain.links import Access, SyncLog
from tango_core.sources.web import PAUSES, Answer, Web
from tango_core.sources.woocommerce.signatures import Signer, possible_homes

ANALYTICS = "wc-analytics/reports"
Row = dict[str, Any]

# WooCommerce has seen the credentials, and finds fault with them.
_REJECTED = "woocommerce_rest_authentication_error"


class NotFound(PlatformFault):
    """A host may put its own page in place of WooCommerce's 404."""


class Client:
    def __init__(self, access: Access, log: SyncLog) -> None:
        self.web = Web(access, "WooCommerce", log, self._is_anothers)
        self._nonce = ""
        self.wait = access.wait
        key, secret = access.secrets["key"], access.secrets["secret"]
        self.web.hide(basic := b64encode(f"{key}:{secret}".encode()).decode())
        self._basic = {"Authorization": f"Basic {basic}"}
        self._signers = [
            Signer(key, secret, home, lambda: self.web.now) for home in possible_homes(access.url)
        ]
        # The one that has worked, on a host where the header does not.
        self._signer: Signer | None = None

    def get(self, path: str, optional: bool = False, **params: Any) -> Answer:
        """With `optional`, a path that WooCommerce itself does not know has an empty list."""
        answer = self._send(path, params, self._signer)
        # A signature that has worked fails if this computer has slept since the shop last told the time.
        if answer.status == 401 and (self._signer or _code(answer) not in ("", _REJECTED)):
            answer = self._signed(path, params)
        if answer.status == 404 and optional and _code(answer):
            return answer._replace(body=[])
        if answer.status != 200:
            raise self._refusal(answer)
        return answer

    def _send(self, path: str, params: Row, signer: Signer | None) -> Answer:
        headers = {"Cache-Control": "no-cache"} | ({} if signer else self._basic)

        def fresh(request: httpx2.Request) -> httpx2.Request:
            # Many caches heed no header, but none has seen this address.
            self._nonce = token_hex(6)
            request.url = request.url.copy_set_param("_", self._nonce)
            return signer(request) if signer else request

        # Analytics is no part of the stable API, and a sync does not wait for it.
        route, pauses = (path, PAUSES[:1]) if path.startswith(ANALYTICS) else (f"wc/v3/{path}", PAUSES)
        answer = self.web.request("GET", f"/wp-json/{route}", pauses, fresh, params=params, headers=headers)
        # After a warning, PHP can no longer send the status.
        about = answer.body.get("data") if _code(answer) else None
        return (
            answer._replace(status=about.get("status", answer.status)) if isinstance(about, dict) else answer
        )

    def _is_anothers(self, answer: Answer) -> bool:
        """WordPress repeats a request's parameters in its links to other pages."""
        repeated = re.search(r"[?&]_=(\w+)", answer.headers.get("Link", ""))
        return bool(repeated and repeated[1] != self._nonce)

    def _signed(self, path: str, params: Row) -> Answer:
        """For a host that drops the header, or whose WordPress does not know that it is on HTTPS."""
        faults = []
        for signer in self._signers:
            answer = self._send(path, params, signer)
            if answer.status != 401:
                self._signer = signer
                return answer
            if _code(answer) != _REJECTED:
                raise AccessRefused(
                    "The shop's host lets neither the Authorization header nor a signed request reach "
                    "WooCommerce. Ask it to pass the header on for /wp-json/wc/v3."
                )
            faults.append(self.web.safe(answer.body.get("message")))
        # Under a wrong address the fault is the signature, so one that differs is the real one.
        raise AccessRefused(
            f"WooCommerce does not accept the key: {min(faults, key=faults.count)}. {LINK.of('woocommerce')} "
            f"takes a new one with the permission Read, and WordPress's Site Address as {option('url')}."
        )

    def _refusal(self, answer: Answer) -> AccessRefused | PlatformFault:
        if answer.status == 404:
            return NotFound(
                "There is no WooCommerce API at that address. Check it, and that permalinks are not Plain."
            )
        if not _code(answer):
            return PlatformFault(
                f"The shop's host turned Tango away (HTTP {answer.status}). Ask it to let /wp-json/wc/v3 "
                "through its firewall."
            )
        said = self.web.safe(answer.body.get("message"))
        if answer.status in (401, 403):
            return AccessRefused(
                f"WooCommerce does not accept the key: {said}. It needs the permission Read and a shop "
                f"manager as its user. {LINK.of('woocommerce')} takes a new one."
            )
        return PlatformFault(f"WooCommerce answered HTTP {answer.status}: {said}.")


def _code(answer: Answer) -> str:
    return str(answer.body.get("code", "")) if isinstance(answer.body, dict) else ""
