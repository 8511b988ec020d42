"""Each day's spend on an ad platform, from exports that overlap, restate it, or give it for longer spans."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import permutations
from typing import NamedTuple

from tango_core.domain.money import spread

AD_PLATFORMS = ("meta", "google")
# Equal spend on this many days, and not a flat budget, is one campaign under two names.
_DAYS_TO_TELL = 3


class Spent(NamedTuple):
    """Of one platform and currency. A blank campaign stands for all of them."""

    campaign: str
    day: int
    last_day: int
    amount: int
    stated_at: str
    change_id: int


def by_day(stated: Iterable[Spent]) -> Iterator[tuple[str, int, int]]:
    """Campaign, day and amount. The shortest span counts, and of those the newest."""
    newest_first = sorted(stated, key=lambda each: (each.stated_at, each.change_id), reverse=True)
    names, spent = _current_names(newest_first), defaultdict[str, dict[int, int]](dict)
    for each in sorted(newest_first, key=lambda each: (not each.campaign, each.last_day - each.day)):
        own, days = spent[names.get(each.campaign, each.campaign)], range(each.day, each.last_day + 1)
        inside = [own] if each.campaign else spent.values()
        rest = each.amount - sum(amounts.get(day, 0) for amounts in inside for day in days)
        if free := [day for day in days if day not in own]:
            rest = max(rest, 0) if rest != each.amount else rest
            own.update(zip(free, spread(rest, [1] * len(free)), strict=True))
    return (
        (campaign, *each) for campaign, amounts in sorted(spent.items()) for each in sorted(amounts.items())
    )


def _current_names(newest_first: list[Spent]) -> dict[str, str]:
    """An export gives a campaign's past under its name of today."""
    daily, files = defaultdict[str, dict[int, int]](dict), defaultdict[str, set[tuple[str, int]]](set)
    for each in newest_first:
        if each.campaign and each.day == each.last_day:
            daily[each.campaign].setdefault(each.day, each.amount)
            files[each.campaign].add((each.stated_at, each.change_id))
    names: dict[str, str] = {}
    for new, old in permutations(daily, 2):
        if max(files[old]) < max(files[new]) and (shared := sorted(daily[old].keys() & daily[new].keys())):
            # The older export's last day was not over.
            same = [daily[old][day] for day in shared if daily[old][day] == daily[new][day]]
            if len(same) >= max(len(shared) - 1, _DAYS_TO_TELL) and len({*same} - {0}) > 1:
                names.setdefault(old, names.get(new, new))
    return names
