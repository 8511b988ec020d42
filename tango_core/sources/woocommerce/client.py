"""Reads WooCommerce's lists, whose pages shift when a row is deleted meanwhile."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from tango_core.domain.advice import LINK, option
from tango_core.domain.errors import AccessRefused, PlatformFault
from tango_core.domain.links import Access, SyncLog
from tango_core.sources.web import Answer, Web
from tango_core.sources.woocommerce.signatures import Signer, possible_homes

PAGE = 100
Row = dict[str, Any]

_OVERLAP = 5
# WooCommerce has seen the credentials, and finds fault with them.
_REJECTED = "woocommerce_rest_authentication_error"


class Place(NamedTuple):
    """In a list by id: how many rows came before, and the last id that was read."""

    offset: int = 0
    last_id: int = 0


class Client:
    def __init__(self, access: Access, log: SyncLog) -> None:
        self.web = Web(access, "WooCommerce", log)
        key, secret = access.secrets["key"], access.secrets["secret"]
        self.web.hide(basic := b64encode(f"{key}:{secret}".encode()).decode())
        self._basic = {"Authorization": f"Basic {basic}"}
        self._signers = [
            Signer(key, secret, home, lambda: self.web.now) for home in possible_homes(access.url)
        ]
        # The one that has worked, on a host where the header does not.
        self._signer: Signer | None = None

    def get(self, path: str, optional: bool = False, **params: Any) -> Answer:
        """With `optional`, a path that does not exist has an empty list."""
        answer = self._send(path, params, self._signer)
        # A signature that has worked fails if this computer has slept since the shop last told the time.
        if answer.status == 401 and (self._signer or _code(answer) not in ("", _REJECTED)):
            answer = self._signed(path, params)
        if answer.status == 404 and optional and _code(answer):
            return answer._replace(body=[])
        if answer.status != 200:
            raise self._refusal(answer)
        return answer

    def by_id(self, path: str, place: Place = Place(), **params: Any) -> Iterator[tuple[list[Row], Place]]:  # noqa: B008
        """Each page starts with rows that were already read, which shows that none was skipped."""
        back = _OVERLAP
        while True:
            offset = max(place.offset - back, 0)
            answer = self.get(path, orderby="id", order="asc", per_page=PAGE, offset=offset, **params)
            rows: list[Row] = answer.body
            if offset and not (rows and rows[0]["id"] <= place.last_id):
                back *= 4
                continue
            if [row["id"] for row in rows] != sorted(row["id"] for row in rows):
                raise PlatformFault("WooCommerce does not sort by id. A plugin may be changing its API.")
            fresh, back = [row for row in rows if row["id"] > place.last_id], _OVERLAP
            place = Place(offset + len(rows), fresh[-1]["id"] if fresh else place.last_id)
            yield fresh, place
            # A host may cut pages short, so the total decides.
            if not rows or place.offset >= total_of(answer, place.offset + (len(rows) == PAGE)):
                return
            if len(rows) <= _OVERLAP:
                raise PlatformFault(
                    "WooCommerce sends too few rows at a time. A plugin may be limiting its API."
                )

    def every(self, path: str, **params: Any) -> Iterator[Row]:
        return (row for rows, _ in self.by_id(path, **params) for row in rows)

    def these(self, path: str, ids: Iterable[str], **params: Any) -> Iterator[Row]:
        """Those that are still there, and not in the trash."""
        wanted = sorted(ids)
        for at in range(0, len(wanted), PAGE):
            yield from self.every(path, include=",".join(wanted[at : at + PAGE]), **params)

    def _send(self, path: str, params: Row, signer: Signer | None) -> Answer:
        headers = {"Cache-Control": "no-cache"} | ({} if signer else self._basic)
        return self.web.request("GET", f"/wp-json/wc/v3/{path}", params=params, headers=headers, auth=signer)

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
            return PlatformFault(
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


def total_of(answer: Answer, otherwise: int) -> int:
    return int(answer.headers.get("X-WP-Total", otherwise))


def _code(answer: Answer) -> str:
    return str(answer.body.get("code", "")) if isinstance(answer.body, dict) else ""
