"""Stripe's lists that only grow: its events, and its balance transactions."""

from collections.abc import Iterator
from typing import Any

from tango_core.domain.links import Cursor
from tango_core.sources.stripe.client import Client, Row
from tango_core.sources.values import first


class Feed:
    """Its place goes by its rows' own times, since the reply's may be wrong."""

    def __init__(self, client: Client, path: str, place: Cursor, late_seconds: int) -> None:
        """A row can appear that long after the time that it bears."""
        self._client, self._path, self._late_seconds = client, path, late_seconds
        self._seen = dict[str, int](place)

    @property
    def place(self) -> Cursor:
        """The latest rows' ids and times."""
        since = self.since
        return {key: created for key, created in self._seen.items() if created >= since}

    def skip_to_now(self) -> None:
        """The rows of the last minutes before are still to come."""
        self._seen = {"": first(self._client.get(self._path, limit=1)["data"]).get("created", 0)}

    def unseen(self, earlier_seconds: int = 0, **params: Any) -> Iterator[Row]:
        """With all rows of the `earlier_seconds` before `since`, of which the place knows nothing."""
        oldest = max(self.since - earlier_seconds, 0)
        for row in self._client.every(self._path, created={"gte": oldest}, **params):
            if row["id"] not in self._seen:
                self._seen[row["id"]] = row["created"]
                yield row

    @property
    def since(self) -> int:
        return max(max(self._seen.values(), default=0) - self._late_seconds, 0)
