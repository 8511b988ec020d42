"""Text helpers shared by search, matching and messages."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from tango_core.domain.emails import address_spans
from tango_core.domain.quantities import quantity_text

# Letters that Unicode does not decompose into a base letter and an accent.
_PLAIN_LETTERS = str.maketrans({"ı": "i", "ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "’": "'"})
_LATIN_ACCENTS = re.compile("[\u0300-\u036f]")
# Decomposed, "Trail™" would become the word "trailtm".
_TRADE_MARKS = re.compile("[™℠®©]")
# Lone surrogates stand for the bytes of a file name that is not UTF-8.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def fold(text: str) -> str:
    """For searching: no case, no accents, single spaces."""
    if text.isascii():
        return " ".join(text.lower().split())
    decomposed = unicodedata.normalize("NFKD", _TRADE_MARKS.sub("", text).casefold())
    return caseless(_LATIN_ACCENTS.sub("", decomposed).translate(_PLAIN_LETTERS))


def caseless(text: str) -> str:
    """For identity: no case, single spaces. Accents stay, because they can tell two things apart."""
    return " ".join(unicodedata.normalize("NFC", text.casefold()).split())


def one_line(text: str) -> str:
    """Without line breaks or control characters, in one Unicode spelling."""
    return unicodedata.normalize("NFC", _CONTROLS.sub(" ", text)).strip()


def clip(text: str, length: int) -> str:
    """At most `length` characters, cut at a word where one is near."""
    if len(text) <= length:
        return text
    # Half an address could not be recognised, and so not be hidden.
    cut = next((start for start, end in address_spans(text) if start < length - 1 < end), length - 1)
    head = text[:cut]
    if text[cut] != " " and " " in head[length // 2 :]:
        head = head.rsplit(" ", 1)[0]
    return head.rstrip(" ,;:-–—") + "…"


def counted(number: float, noun: str, plural: str = "") -> str:
    return f"{quantity_text(number)} {noun if number == 1 else plural or noun + 's'}"


def some_of(names: Iterable[str], shown: int = 5) -> str:
    listed = [clip(name, 60) for name in names]
    more = f" and {len(listed) - shown:,} more" if len(listed) > shown else ""
    return ", ".join(listed[:shown]) + more


def alike(texts: Sequence[str]) -> tuple[list[str], list[int]]:
    """One spelling for all that differ in case or accents, blank first, and each text's place among them."""
    standing: dict[str, str] = {"": ""}
    spelt = {text: standing.setdefault(fold(text), text) for text in sorted(set(texts))}
    place = {text: at for at, text in enumerate(standing.values())}
    return list(place), [place[spelt[text]] for text in texts]
