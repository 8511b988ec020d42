"""Shopify's search syntax, and lists of any length."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime

from tango_core.sources.shopify.client import Client, Node

# Shopify documents that paging stops at 25,000.
MOST_PER_SEARCH = 20_000


def term(field: str, sign: str, moment: datetime | str) -> str:
    exact = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
    return f"{field}:{sign}'{exact.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}'"


def in_turn(
    client: Client, query: str, root: str, search: str, onward: Callable[[Node], str]
) -> Iterator[list[Node]]:
    """Pages. A long list goes on as a new search, which `onward` makes from the last record."""
    while True:
        read = 0
        for page in client.pages(query, root, query=search or None):
            yield page
            if (read := read + len(page)) >= MOST_PER_SEARCH and search != (search := onward(page[-1])):
                break
        else:
            return
