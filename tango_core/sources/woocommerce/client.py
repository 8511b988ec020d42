"""Reads WooCommerce's lists, whose pages shift when a row is deleted meanwhile."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from tango_core.domain.errors import AccessRefused, PlatformFault
from tango_core.domain.syncing import Access, SyncLog
from tango_core.sources.web import Answer, Web

PAGE = 100
Row = dict[str, Any]

_OVERLAP = 5
_KEY_IN_ADDRESS = (
    "This host drops the Authorization header, so the key is sent in the address, where the host's own logs "
    "may keep it. Ask the host to pass the header on."
)


class Place(NamedTuple):
    """In a list by id: how many rows came before, and the last id that was read."""

    offset: int = 0
    last_id: int = 0


class Client:
    def __init__(self, access: Access, log: SyncLog) -> None:
        self.web, self._log = Web(access, "WooCommerce", log), log
        key, secret = access.secrets["key"], access.secrets["secret"]
        self.web.hide(basic := b64encode(f"{key}:{secret}".encode()).decode())
        self._headers = {"Authorization": f"Basic {basic}", "Cache-Control": "no-cache"}
        self._key, self._key_in_address = {"consumer_key": key, "consumer_secret": secret}, False

    def get(self, path: str, optional: bool = False, **params: Any) -> Answer:
        """With `optional`, a path that does not exist has an empty list."""
        answer = self._send(path, params | self._key if self._key_in_address else params)
        was_anonymous = answer.status == 401 and _code(answer) == "woocommerce_rest_cannot_view"
        if was_anonymous and not self._key_in_address:
            answer = self._send(path, params | self._key)
            if answer.status != 401:
                self._key_in_address = True
                self._log.note(_KEY_IN_ADDRESS)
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

    def _send(self, path: str, params: Row) -> Answer:
        return self.web.request("GET", f"/wp-json/wc/v3/{path}", params=params, headers=self._headers)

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
                "manager as its user. `tango link woocommerce` takes a new one."
            )
        return PlatformFault(f"WooCommerce answered HTTP {answer.status}: {said}.")


def total_of(answer: Answer, otherwise: int) -> int:
    return int(answer.headers.get("X-WP-Total", otherwise))


def _code(answer: Answer) -> str:
    return str(answer.body.get("code", "")) if isinstance(answer.body, dict) else ""
