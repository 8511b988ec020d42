"""What a size looks like, and one spelling for each."""

import re
from collections.abc import Collection
from functools import lru_cache

from tango_core.domain.text import fold

_WORDS = {"small": "s", "medium": "m", "med": "m", "large": "l", "extra": "x"}
_ONE_SIZE = re.compile(
    r"one ?size( fits (all|most))?|o/?s|osf[am]|(taille|talla|taglia) uni(que|ca)|einheitsgrosse"
)
_LETTERS = re.compile(r"m|(x*|[2-9]x)[sl]")
_WAIST = re.compile(r"(?=.*w)w? ?(\d\d)w?([ x/]*l?\d\dl?)?")
_NUMBER = re.compile(r"\d{1,3}(\.5)?")
# A country's scale, a child's age, a bra, or a letter with its measurements.
_OTHERS = re.compile(
    r"(eur?|uk|us|fr|it|au) ?\d+(\.5)?|\d+(\.5)? ?(eur?|uk|us)|\d+-\d+ ?(m|y|mo|months|years|yrs)"
    r"|[2-6]t|newborn|[2-4]\d(a|b|c|dd?|e|f)|x*[sml] \(.*\)|(youth|kids) x*[sml]"
)
_MEASURE = re.compile(
    r"a[0-6]|[\d.]+\W?( ?x ?[\d.]+\W?)+ ?(cms?|mm|in)?|[\d.]+ ?(cms?|mm|in|inch|\"|(fl )?oz|ml|l|k?g|lbs?)"
)
# Trousers and European shoes.
_USUAL = (26, 48)
_LARGEST = 60
# Children's clothes go by height.
_HEIGHTS = range(62, 177, 6)


def _letters(text: str) -> str:
    short = "".join(_WORDS.get(word, word) for word in re.split("[ -]", text))
    if not _LETTERS.fullmatch(short):
        return ""
    return re.sub("X{3,}", lambda run: f"{len(run[0])}X", short.upper().replace("2X", "XX"))


@lru_cache(maxsize=4096)
def _standard(size: str) -> str:
    """Blank unless it could be nothing but a size."""
    text = fold(size)
    if _ONE_SIZE.fullmatch(text):
        return "One size"
    if waist := _WAIST.fullmatch(text):
        return waist[1]
    letters = [_letters(part.strip()) for part in text.split("/")]
    return "/".join(letters) if all(letters) else size if _OTHERS.fullmatch(text) else ""


def spelt(size: str) -> str:
    """ "m" and "Medium" are "M", and "6,5" is "6.5"."""
    return _standard(size) or re.sub(r"^(\d+),5$", r"\1.5", size).removesuffix(".0")


def is_size(value: str) -> bool:
    return bool(_standard(value))


def is_measure(value: str) -> bool:
    return bool(_MEASURE.fullmatch(fold(value)))


def are_numbered_sizes(values: Collection[str], beside_a_color: bool) -> bool:
    """Sizes run in small steps. Counts start at 1 or go in fives and dozens."""
    numbers = sorted(float(each) for each in map(spelt, values) if _NUMBER.fullmatch(each))
    if 2 * len(numbers) <= len(values) or any(each > _LARGEST and each not in _HEIGHTS for each in numbers):
        return False
    is_usual = _USUAL[0] <= numbers[0] and numbers[-1] <= _USUAL[1]
    is_round = not any(each % 5 and each % 12 for each in numbers)
    is_run = any(each + step in numbers for each in numbers for step in (0.5, 1, 2)) or numbers[-1] > _LARGEST
    if 1 in numbers and not any(each % 1 for each in numbers):
        return False
    return (is_run and len(numbers) > 1) or is_usual + beside_a_color + (not is_round) > 1


def size_order(size: str) -> tuple[int, float, str]:
    """Letters from small to large, then by the first number, then by name."""
    if found := re.fullmatch(r"(X*|([2-9])X)([SML])(/.*)?", size):
        steps = 1 + (int(found[2]) if found[2] else len(found[1]))
        return 0, steps * ("SML".index(found[3]) - 1), size
    number = re.search(r"\d+(\.\d+)?", size)
    return (1, float(number[0]), size) if number else (2, 0, size)
