"""Text, ids and flags in cells. Each parser takes a cell's text and raises `BadCell` if it cannot be used.

`'007` and `="007"` are the id `007`. An id such as `5.12E+12` is refused, as its digits are lost.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from tango_core.domain.countries import country_code
from tango_core.domain.errors import BadRequest
from tango_core.domain.import_questions import Topic
from tango_core.domain.money import currency_code
from tango_core.domain.text import clip, one_line
from tango_core.sources.files import limits

# Enough for every price, product and recent buyer of a large file, in a few megabytes each.
CACHED = 32_768
_BLANKS = frozenset(("", "-", "--", "–", "—", "n/a", "N/A", "#N/A", "null", "NULL", "nan", "NaN", "\\N"))
_PLACEHOLDERS = _BLANKS - {""}
# What comes along, unseen, with text copied from a web page.
_UNSEEN = str.maketrans("\xa0\u2007\u2009\u202f", "    ", "\xad\u200b\u200e\u200f\u2060\ufeff")
_SCIENTIFIC = re.compile(r"\d([.,]\d+)?[eE]\+\d+")
# How spreadsheets keep leading zeros ('007, ="007"), and how data frames write whole numbers (17850.0).
_DRESSED = re.compile(r"""'(.+)|="(.*)"|(\d{3,})\.0""")
_FLAGS = {"true": True, "yes": True, "1": True, "wahr": True, "vrai": True, "verdadero": True}
_FLAGS |= {"false": False, "no": False, "0": False, "falsch": False, "faux": False, "falso": False}


class BadCell(Exception):
    """Says what is wrong with a cell and how to fix it. The table adds the file, row and column."""

    def __init__(self, cell: str, fault: str) -> None:
        self.cell = cell.strip()
        shown = f"'{clip(one_line(self.cell[:200]), 60)}'" if self.cell else "the cell"
        super().__init__(f"{shown} {fault}")


class Undecided(BadCell):
    """An option would settle it."""

    def __init__(self, cell: str, fault: str, topic: Topic | None = None, values: Sequence[str] = ()) -> None:
        """With a `topic` it is worth asking, and `values` are those that the rest of the file allows."""
        super().__init__(cell, fault)
        self.topic, self.values = topic, values


def is_blank(cell: str) -> bool:
    return cell.strip() in _BLANKS


def text(cell: str) -> str:
    if len(cell) > limits.MAX_NAME_CHARACTERS:
        raise BadCell(cell, f"is longer than {limits.MAX_NAME_CHARACTERS:,} characters. Shorten it.")
    cell = cell.strip() if cell.isascii() and cell.isprintable() else one_line(cell.translate(_UNSEEN))
    return "" if cell in _BLANKS else cell


def texts_at_once(column: Sequence[str]) -> list[str] | None:
    """What `text` gives for each cell, but faster, or None if a cell needs more than trimming."""
    joined = "".join(column)
    if len(joined) > limits.MAX_NAME_CHARACTERS and max(map(len, column)) > limits.MAX_NAME_CHARACTERS:
        return None
    if not (joined.isprintable() and unicodedata.is_normalized("NFC", joined)):
        return None
    trimmed = list(map(str.strip, column))
    return trimmed if _PLACEHOLDERS.isdisjoint(trimmed) else None


def identifiers_at_once(column: Sequence[str]) -> list[str] | None:
    """As `texts_at_once`, for `identifier`."""
    trimmed = texts_at_once(column)
    joined = "\n".join(["", *(trimmed or ()), ""])
    return None if any(sign in joined for sign in ("\n'", "\n=", ".0\n", "E+", "e+")) else trimmed


def identifier(cell: str) -> str:
    code = text(cell)
    if code.isalnum():
        return code
    if is_mangled(code):
        raise BadCell(
            cell, "is a long number that a spreadsheet cut short. Import the original export, unopened."
        )
    dressed = _DRESSED.fullmatch(code)
    return "".join(dressed.groups("")).strip() if dressed else code


def is_mangled(code: str) -> bool:
    return bool(_SCIENTIFIC.fullmatch(code))


def required_identifier(cell: str) -> str:
    if code := identifier(cell):
        return code
    raise BadCell("" if not cell.strip() else cell, "is empty. Fill it in, or delete the row.")


@lru_cache(maxsize=256)
def keyword(cell: str) -> str:
    """`Partially Refunded` is `partially_refunded`."""
    word = unicodedata.normalize("NFKC", text(cell)).lower().rstrip(".")
    return "_".join(word.replace("-", " ").split())


def flag(cell: str) -> bool | None:
    return _FLAGS.get(keyword(cell))


@lru_cache(maxsize=4096)
def country(cell: str) -> str:
    return country_code(name) if (name := text(cell)) else ""


@lru_cache(maxsize=256)
def currency(cell: str) -> str:
    code = text(cell)
    try:
        return code and (SIGNS.get(code) or currency_code(keyword(code)))
    except BadRequest:
        raise BadCell(cell, "is not a currency code. Use three letters, such as USD, EUR or GBP.") from None


# Only signs that mean one currency: $, ¥ and kr each stand for several.
SIGNS = {
    "€": "EUR", "£": "GBP", "₹": "INR", "₺": "TRY", "₩": "KRW", "₪": "ILS", "₽": "RUB", "₴": "UAH",
    "₦": "NGN", "₫": "VND", "฿": "THB", "zł": "PLN", "Kč": "CZK", "R$": "BRL", "US$": "USD",
    "CA$": "CAD", "A$": "AUD", "AU$": "AUD", "NZ$": "NZD", "HK$": "HKD", "MX$": "MXN",
    "US $": "USD", "AU $": "AUD", "C $": "CAD",
}  # fmt: skip
