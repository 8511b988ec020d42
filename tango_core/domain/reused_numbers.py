"""Whether a table's order is a stored one again, perhaps corrected, or another with the same number.

- With its number and day it replaces the stored one, unless it has the same lines at an earlier status.
- On another day it is a corrected date, if customer and goods agree and the file's other orders are where
  they were. Otherwise the numbers have started again, and both orders stay.
- `101` and `000101` are one order if the day and the customer or goods agree. So are customers' ids.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date

from tango_core.domain.advice import option
from tango_core.domain.errors import UnreadableFile
from tango_core.domain.import_questions import SAMPLE_ROWS, Answer, Choice, ImportQuestion, Sample
from tango_core.domain.order_numbers import as_written, is_first
from tango_core.domain.outlines import Outline, comes_back_from, repeats_as_refunded, same_person
from tango_core.domain.records import Lookalikes
from tango_core.domain.text import counted

# An order of the file, and the stored ones of its number that the file does not list on their own day.
Clash = tuple[Outline, Sequence[Outline]]
Pair = tuple[Outline, Outline]


def on_the_same_day(new: Outline, stored: Sequence[Outline]) -> Outline | None:
    """`stored` has all of that number, returns included."""
    same_day = [old for old in stored if old.day == new.day and old.platform == new.platform]
    has_sale = any(comes_back_from(new, old) for old in stored)

    def is_it(old: Outline) -> bool:
        person, shares_goods = same_person(new.person, old.person), new.shares_goods_with(old)
        if as_written(old.number) != as_written(new.number):
            return person is not False and (shares_goods or bool(person))
        if new.has_the_lines_of(old):
            return True
        if has_sale or comes_back_from(old, new):
            # Two returns of one day add up, unless the new one covers all of the other.
            return bool(new.brought_back and old.brought_back) and all(map(new.goods.find, old.brought_back))
        return shares_goods or (person is not False and not new.brought_back)

    def likeness(old: Outline) -> tuple[bool, ...]:
        person = same_person(new.person, old.person)
        return as_written(old.number) == new.number, person is not False, new.has_the_lines_of(old)

    fitting = list(filter(is_it, same_day))
    return max(fitting, key=likeness) if len(fitting) > 1 else next(iter(fitting), None)


@dataclass
class Sheet:
    """What one file shows as a whole. It decides where an order alone could be either."""

    name: str
    answer: Lookalikes | None
    shop_reuses_numbers: Callable[[], bool]
    # Whether a stored order came from a file of this one's name, which cannot be next month's sheet.
    is_from_namesake: Callable[[Outline], bool]
    days: set[date] = field(default_factory=set)
    # How many stored orders it lists on their own day.
    restated: int = 0
    reuses_numbers: bool = False

    def corrected(self, clashes: Sequence[Clash]) -> dict[Outline, Outline]:
        """The stored order that each corrects, for those that correct one."""
        self._first, self._last = min(self.days), max(self.days)
        pairs = [(new, old) for new, stored in clashes if (old := _likeliest(new, stored))]
        sales = [(new, old) for new, old in pairs if not new.brought_back]
        others = other_orders([pair for pair in sales if not self._has_lost(pair[1])], self.restated > 0)
        self._is_from_one = any(is_first(new.number) for new, _ in sales)
        restarts = bool(others) or self.reuses_numbers or (bool(sales) and self.shop_reuses_numbers())
        monthly = not any(_month(new.day) == _month(old.day) for new, old in others) and not any(
            len({_month(old.day) for old in stored if old.sells}) < sum(old.sells for old in stored)
            for _, stored in clashes
        )
        verdicts = {
            (new, old): self._corrects_a_return(new, old)
            if new.brought_back
            else self._corrects_a_sale(new, old, restarts, monthly, is_alone=len(sales) == 1)
            for new, old in pairs
        }
        if (open_ := [pair for pair, verdict in verdicts.items() if verdict is None]) and not self.answer:
            raise _undecided(self.name, open_)
        chosen = [
            pair
            for pair, verdict in verdicts.items()
            if verdict or (verdict is None and self.answer == "same")
        ]
        # No two orders correct the same one.
        return {new: old for old, new in {old: new for new, old in chosen}.items()}

    def _has_lost(self, old: Outline) -> bool:
        """The file is the sheet that had it, covers its day, and no longer lists it there."""
        return self.restated > 0 and self._first < old.day < self._last

    def _corrects_a_return(self, new: Outline, old: Outline) -> bool:
        """Otherwise it is a second return."""
        covers_it = self.restated > 0 and self._first <= old.day <= self._last
        if old.day == new.day:
            return covers_it
        return new.has_the_lines_of(old) and (covers_it or _is_swapped(new.day, old.day))

    def _corrects_a_sale(
        self, new: Outline, old: Outline, restarts: bool, monthly: bool, is_alone: bool
    ) -> bool | None:
        if self._has_lost(old):
            return True
        if not is_alike(new, old):
            return False
        in_the_month = _month(new.day) == _month(old.day)
        if restarts:
            return monthly and in_the_month and (self.restated > 0 or is_alone)
        if self.restated:
            return True
        is_identical, person = new.has_the_lines_of(old), same_person(new.person, old.person)
        # Another time zone moves a day, but so do the daily sheets of a shop with one product.
        is_a_day_off = abs((new.day - old.day).days) <= 1 and (person or not self._is_from_one)
        if is_identical and (is_a_day_off or _is_swapped(new.day, old.day)):
            return True
        if is_alone and (in_the_month or self.is_from_namesake(old)):
            return True
        return None if is_identical or person else False


def _likeliest(new: Outline, stored: Sequence[Outline]) -> Outline | None:
    """Of those that are the same sort of document. A sale and its return never replace each other."""
    rivals = [
        old
        for old in stored
        if (old.platform, as_written(old.number)) == (new.platform, as_written(new.number))
        and (old.day != new.day or new.brought_back)
        and not (repeats_as_refunded(new, old) or repeats_as_refunded(old, new))
        and bool(old.brought_back) == bool(new.brought_back)
    ]
    return min(rivals, key=lambda old: (not is_alike(new, old), abs(new.day - old.day)), default=None)


def other_orders(pairs: Sequence[Pair], is_restated: bool = False) -> list[Pair]:
    """Of one file's orders, each with a stored one of another day, those that show numbers starting again."""
    is_new_sheet = not is_restated and len(pairs) > 1 and any(is_first(new.number) for new, _ in pairs)
    return [pair for pair in pairs if not is_alike(*pair) or (is_new_sheet and not _may_be_misdated(*pair))]


def is_alike(new: Outline, old: Outline) -> bool:
    """A corrected date changes neither the customer nor the goods."""
    return same_person(new.person, old.person) is not False and new.shares_goods_with(old)


def _may_be_misdated(new: Outline, old: Outline) -> bool:
    """Where a whole sheet has the wrong month, year, time zone or order of day and month."""
    if _month(new.day) == _month(old.day):
        return bool(same_person(new.person, old.person)) or new.has_the_lines_of(old)
    is_shifted = new.day.day == old.day.day or abs((new.day - old.day).days) <= 1
    return new.has_the_lines_of(old) and (is_shifted or _is_swapped(new.day, old.day))


def _is_swapped(one: date, other: date) -> bool:
    return (one.year, one.month, one.day) == (other.year, other.day, other.month)


def _month(day: date) -> tuple[int, int]:
    return day.year, day.month


def _undecided(file: str, pairs: Sequence[Pair]) -> UnreadableFile:
    cause = f"has {counted(len(pairs), 'order')} with the number and goods of a stored one, on another day"
    rows = ((new.number, _first_goods(new), new.day, old.day) for new, old in pairs[:SAMPLE_ROWS])
    same, different = (Answer("lookalikes", value, file, "numbers") for value in ("same", "different"))
    question = ImportQuestion(
        "Are these the same orders?",
        f"{file} {cause}.",
        Sample.of(("Order", "Goods", "In the file", "In the shop"), rows),
        (
            Choice("Yes, with corrected dates", same, "each counts once, on the file's day"),
            Choice("No, the numbers start again", different, "both count"),
        ),
    )
    new, old = pairs[0]
    return UnreadableFile(
        f"The file {cause}: order {new.number} is dated {new.day}, and stored under {old.day}. Add "
        f"{option('lookalikes', 'different')} if the numbers start again, or {option('lookalikes', 'same')} "
        "for corrected dates.",
        [question],
    )


def _first_goods(order: Outline) -> str:
    return next((line.item.name or line.item.sku for line in order.lines), "")
