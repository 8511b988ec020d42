"""What one unit of a product cost on each day, from files, the merchant's edits and deliveries."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import groupby
from typing import Any, Literal, NamedTuple

ALWAYS = "1970-01-01"


class Stated(NamedTuple):
    """Costs are in millionths. The first four fields are stored with a listing."""

    at: str
    change_id: int
    # Blank where it holds from when it was stated.
    since: str
    # None where the merchant withdrew theirs.
    cost: int | None
    by: Literal["import", "merchant", "delivery"] = "import"
    # Of a delivery: what arrived, what was there, and each unit's share of freight and duty.
    units: float = 0
    on_hand: float = 0
    landing: int = 0

    @property
    def day(self) -> str:
        return self.since or self.at[:10]


class Step(NamedTuple):
    since: str
    cost: int
    # What the supplier asks, which is neither averaged nor has freight in it.
    buying_price: int


def stated_in(facts: dict[str, Any], observed_at: str, is_entered: bool) -> list[Stated]:
    """A listing from before costs had a history has one, and the merchant's then covered all sales."""
    only = [[observed_at, 0, ALWAYS * is_entered, facts["cost"]]] if facts.get("cost") else []
    return [
        Stated(*each)._replace(by="merchant" if is_entered else "import") for each in facts.get("costs", only)
    ]


def with_news(history: Iterable[Stated], news: Iterable[Stated]) -> list[Stated]:
    """Of one listing. An import that repeats a cost says nothing new."""
    in_turn = sorted([*history, *news], key=_when)
    dated: dict[str, Stated] = {}
    for each in (each for each in in_turn if each.since):
        if each.by == "merchant" or dated.setdefault(each.since, each).cost != each.cost:
            dated[each.since] = each
    runs = groupby((x for x in in_turn if not x.since), lambda x: x if x.by == "merchant" else x.cost)
    return sorted([*dated.values(), *(next(run) for _, run in runs)], key=_when)


def steps_of(statements: Iterable[Stated]) -> list[Step]:
    """By day. The first is from `ALWAYS`, since the first known cost also covers earlier sales."""
    in_turn = sorted(statements, key=_when)
    if all(each.by != "import" for each in in_turn):
        withdrawn = max((at for at, each in enumerate(in_turn) if each.cost is None), default=-1)
        in_turn = in_turn[withdrawn + 1 :]
    standing = [each for at, each in enumerate(in_turn) if not _is_backdated(each, in_turn[at + 1 :])]
    steps = _first_known(in_turn)
    imported = steps[0].cost if steps and in_turn[0].by == "import" else None
    is_overruled = False
    for each in sorted(standing, key=lambda each: each.day):
        if each.by == "import":
            imported = each.cost
        elif each.by == "merchant":
            is_overruled = each.cost is not None
        price = imported if each.cost is None else each.cost
        if price is not None and not (each.by == "import" and is_overruled):
            cost = _averaged(each, price, steps[-1].cost if steps else None)
            steps.append(Step(each.day if steps else ALWAYS, cost, price))
    by_day = {step.since: step for step in steps}
    return [next(run) for _, run in groupby(by_day.values(), lambda step: step[1:])]


def step_on(steps: Sequence[Step], day: str) -> Step | None:
    return next((step for step in reversed(steps) if step.since <= day), None)


def cost_history_text(history: Iterable[Sequence[Any]]) -> str:
    """Such as `4; 4.5 from 2026-06-01`."""
    spelt = (f"{Decimal(cost).scaleb(-6).normalize():f} from {since}" for since, cost in history)
    return "; ".join(each.removesuffix(f" from {ALWAYS}") for each in spelt)


def _when(stated: Stated) -> tuple[str, int, str]:
    return stated[:3]


def _is_backdated(stated: Stated, later: Iterable[Stated]) -> bool:
    """Whether a later statement has put another cost in force by then."""
    return not (stated.since or stated.by == "delivery") and any(
        "" < each.since <= stated.day and (each.by == "merchant" or stated.by == "import") for each in later
    )


def _first_known(in_turn: Sequence[Stated]) -> list[Step]:
    """One without a date, unless another file shows it to be the latest of a history."""
    if not in_turn or (first := in_turn[0]).since or first.cost is None or first.by == "delivery":
        return []
    dated = [each for each in in_turn if each.since and each.by == "import" and each.at != first.at]
    is_the_latest = dated and max(dated, key=lambda each: each.since).cost == first.cost
    return [] if is_the_latest else [Step(ALWAYS, first.cost, first.cost)]


def _averaged(stated: Stated, price: int, before: int | None) -> int:
    held, landed = max(stated.on_hand, 0), price + stated.landing
    if before is None or not held:
        return landed
    return round((held * before + stated.units * landed) / (held + stated.units))
