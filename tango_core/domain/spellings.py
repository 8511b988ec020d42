"""One product under several spellings: a word processor's dashes and quotes, or a SKU without its zeros."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from tango_core.domain.direction import unmarked
from tango_core.domain.text import caseless, fold

# Single and double quotes stay apart: 6' is not 6".
_MARKS = str.maketrans(
    dict.fromkeys("‐‑‒–—―−﹘﹣－", "-")
    | dict.fromkeys("‘’‚‛′`´ʼ＇‹›", "'")
    | dict.fromkeys("“”„‟″«»＂", '"')
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff", "")
)
_NUMBER = re.compile("[0-9]+")


@lru_cache(maxsize=65_536)
def plain(text: str) -> str:
    """For identity: as `caseless`, with one kind of dash, quote and space."""
    return caseless(unmarked(text).translate(_MARKS))


def searchable(text: str) -> str:
    """The same for searching, where accents go too."""
    return fold(text if text.isascii() else unmarked(text).translate(_MARKS))


def without_zeros(sku: str) -> str:
    return sku.lstrip("0") or "0" if _NUMBER.fullmatch(sku) else sku


class Mention(NamedTuple):
    """Of a SKU, by a listing or an order line."""

    sku: str
    name: str
    price: int | None = None
    # The origin and date of the file, for a listing.
    catalogue: tuple[str, str] | None = None


class FullSkus:
    """Gives a SKU back the leading zeros that a spreadsheet dropped, where all else agrees."""

    def __init__(self, mentions: Iterable[Mention]) -> None:
        by_number: defaultdict[str, defaultdict[str, list[Mention]]] = defaultdict(lambda: defaultdict(list))
        for each in mentions:
            if _NUMBER.fullmatch(each.sku):
                by_number[without_zeros(each.sku)][each.sku].append(each)
        self._full: dict[str, str] = {}
        for number, spellings in by_number.items():
            short = spellings.pop(number, [])
            fitting = [sku for sku, padded in spellings.items() if short and _agree(short, padded)]
            if len(fitting) == 1:
                self._full[number] = fitting[0]

    def of(self, sku: str) -> str:
        return self._full.get(sku, sku)

    def in_key(self, key: str, sku: str) -> str:
        """Only a key that was made from the SKU changes."""
        if sku not in self._full or key.partition("/")[0] != sku:
            return key
        return self._full[sku] + key.removeprefix(sku)


def _agree(short: list[Mention], padded: list[Mention]) -> bool:
    """By name or, where one has none, by price. A file that lists both has lost no zeros."""
    sides = short, padded
    if set.intersection(
        *({(each.catalogue, bool(each.name)) for each in side if each.catalogue} for side in sides)
    ):
        return False
    names = [{plain(each.name) for each in side if each.name not in ("", each.sku)} for side in sides]
    if all(names):
        return bool(names[0] & names[1])
    prices = [{each.price for each in side if each.price} for side in sides]
    return not all(prices) or bool(prices[0] & prices[1])


def first_spellings(keys: Iterable[str]) -> dict[str, str]:
    """By its plain form, the key that stands for all its spellings. A key that has only one keeps it."""
    return {plain(key): key for key in sorted(keys, reverse=True)}
