"""The merchant's rules for costs that no file gives, and the days on which each holds."""

from collections.abc import Iterable
from datetime import date
from itertools import pairwise
from typing import Literal, NamedTuple

from tango_core.domain.periods import Period
from tango_core.domain.text import fold

RuleCategory = Literal["goods", "fees", "shipping", "ads", "other"]
# Each category of cost, and the measure that adds it up.
COST_LINES = {"fees": "fees", "shipping": "shipping_cost", "ads": "ad_spend", "other": "other_expenses"}
_WORDS: dict[str, Literal["fees", "shipping", "ads"]] = {
    **dict.fromkeys(("fees", "fee"), "fees"),
    **dict.fromkeys(("shipping", "shippingcost", "shippingcosts", "postage"), "shipping"),
    **dict.fromkeys(("ads", "ad", "adspend", "advertising"), "ads"),
}


class CostRule(NamedTuple):
    """Amounts are in major units of the shop's currency, and days are ISO text."""

    category: RuleCategory
    # Rules with different names add up.
    name: str = ""
    channel: str = ""
    payment_method: str = ""
    since: str = ""
    # The day after its last.
    until: str = ""
    percent: float | None = None
    per_order: float | None = None
    per_unit: float | None = None
    per_month: float | None = None

    @property
    def scope(self) -> tuple[str | bool, ...]:
        """Of the rules that share it, one holds at a time."""
        return self.per_month is None, *map(fold, self[:4])


def category_of(word: str) -> Literal["fees", "shipping", "ads", "other"]:
    return _WORDS.get("".join(filter(str.isalnum, fold(word))), "other")


def with_rule(rules: Iterable[CostRule], new: CostRule) -> list[CostRule]:
    return sorted([*without_rule(rules, new), new], key=lambda each: (each.scope[1:], each.since, each.scope))


def without_rule(rules: Iterable[CostRule], gone: CostRule) -> list[CostRule]:
    return [each for each in rules if (each.scope, each.since) != (gone.scope, gone.since)]


def in_force(rules: Iterable[CostRule]) -> list[tuple[CostRule, Period]]:
    """Each holds until the next of its scope starts. Those for any order come before narrower ones."""
    in_turn = sorted(rules, key=lambda x: (bool(x.channel), bool(x.payment_method), x.scope, x.since))
    periods = []
    for rule, following in pairwise([*in_turn, None]):
        assert rule
        ends = [rule.until, following.since if following and following.scope == rule.scope else ""]
        start, end = rule.since or str(date.min), min(filter(None, ends), default=str(date.max))
        periods.append((rule, Period(date.fromisoformat(start), date.fromisoformat(end))))
    return periods
