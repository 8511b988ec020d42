"""Email addresses in a shop's text."""

import re
from collections.abc import Callable, Iterator

_AT_SIGNS = ("@", "＠", "%40")
_ADDRESS = re.compile(
    r"""
    (?<![\w.+'%-])(?P<lead>[.+'%-]*+)  # Starting only where a word starts keeps the search linear.
    (?P<address>
        \w[\w.+'%-]*?
        (?:
            (?:[@＠]|%40)
            (?!\dx\.(?:png|jpe?g|gif|webp)\b)  # logo@2x.png
            (?:[\w-]++\.)+(?:xn--[a-z\d-]+|[^\W\d_]{2,})  # It ends in letters, as 2@4.99 does not.
          | # Mistyped, and still somebody's.
            \ ?[@＠]\ ?(?:gmail|hotmail|icloud|outlook|yahoo)\b(?:[.,][a-z]{2,3}\b)*
        )
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)


def may_have_address(text: str) -> bool:
    """Quick enough for a whole reply."""
    return any(sign in text for sign in _AT_SIGNS)


def has_address(text: str) -> bool:
    return may_have_address(text) and _ADDRESS.search(text) is not None


def address_spans(text: str) -> Iterator[tuple[int, int]]:
    if may_have_address(text):
        yield from (found.span("address") for found in _ADDRESS.finditer(text))


def replace_addresses(text: str, replacement: Callable[[str], str]) -> str:
    if not may_have_address(text):
        return text
    return _ADDRESS.sub(lambda found: found["lead"] + replacement(found["address"]), text)


def without_addresses(text: str) -> str:
    return replace_addresses(text, lambda _: "(email)")


def mask_growth(text: str) -> int:
    """At most how much longer the text gets when `masks` hides its addresses."""
    return sum(32 + (end - start) // 3 for start, end in address_spans(text))
