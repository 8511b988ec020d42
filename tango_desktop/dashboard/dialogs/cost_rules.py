"""The forms that add and remove a rule for a cost."""

from collections.abc import Callable, Sequence
from typing import Any

from tango_core import BadRequest, Shop, ShopBusy
from tango_core.domain.cost_rules import RuleCategory
from tango_core.domain.replies import Dates
from tango_core.domain.text import some_of
from tango_core.profit.models import Rule, Rules, RulesQuery
from tango_desktop.dashboard.dialogs.fields import AmountField, DayField, Field
from tango_desktop.dashboard.dialogs.form import Form
from tango_desktop.display import formats
from tango_desktop.display.cost_rules import RULE_COLUMNS, rule_about
from tango_desktop.server.arguments import checked

_NONE = "0 if there is none"
# What a rule needs to stand for every order or day.
_AMOUNTS: dict[RuleCategory, list[Field]] = {
    "goods": [AmountField("percent", "Percent", hint="Of a unit's price before discounts", required=True)],
    "fees": [
        AmountField("percent", "Percent", hint="Of an order's total, such as 2.9"),
        AmountField("per_order", "Per order", hint=f"Such as 0.30. {_NONE}"),
    ],
    "shipping": [
        AmountField("per_order", "Per order", hint=f"What you pay to send one. {_NONE}"),
        AmountField("per_unit", "Per unit"),
    ],
    "ads": [AmountField("per_month", "Per month", hint=_NONE, required=True)],
    "other": [AmountField("per_month", "Per month", hint=f"Rent, wages, apps. {_NONE}", required=True)],
}


def rule_form(shop: Shop, then: Callable[[Rules], object]) -> Form[Rules]:
    fields = [
        Field("word", "For", hint="fees, shipping, goods, ads, rent…", required=True),
        AmountField("percent", "Percent", hint="Of an order's total, or of the goods' price"),
        AmountField("per_order", "Per order"),
        AmountField("per_unit", "Per unit"),
        AmountField("per_month", "Per month"),
        Field("channel", "Channel", hint="Default: all"),
        Field("payment_method", "Paid by", hint="Default: any"),
        DayField("start", "From", hint="YYYY-MM-DD. Default: always"),
    ]

    def save(word: str, **typed: Any) -> Rules:
        return shop.set_costs(checked(RulesQuery, {"rules": [typed | rule_about(word)]}))

    return Form(
        "Add a rule", fields, save, "Save", then, "An amount from a file takes the place of the rule's."
    )


def estimate_form(
    shop: Shop, title: str, category: RuleCategory, days: Sequence[Dates], then: Callable[[Rules], object]
) -> Form[Rules]:
    """A rule for all orders, on those days or else on all."""

    def save(**typed: Any) -> Rules:
        if all(amount is None for amount in typed.values()):
            raise BadRequest("Enter an amount, or 0 if there is no such cost.")
        spans = [{"from": each.start, "to": each.end} for each in days] or [{}]
        rules = [typed | span | {"category": category} for span in spans]
        return shop.set_costs(checked(RulesQuery, {"rules": rules}))

    when = f"the days that have none: {some_of(map(formats.span, days))}" if days else "past sales too"
    about = f"An estimate, for {when}. The Profit screen lists it among its rules."
    return Form(title, _AMOUNTS[category], save, "Save", then, about)


def removal_form(shop: Shop, rule: Rule, then: Callable[[Rules], object]) -> Form[Rules]:
    def remove() -> Rules:
        if rule not in shop.cost_rules().rules:
            raise ShopBusy("The rules have changed meanwhile. Choose it again.")
        return shop.set_costs(RulesQuery(remove=[rule.number]))

    about = ", ".join(column.value(rule) for column in RULE_COLUMNS[1:3])
    return Form("Remove this rule", [], remove, "Remove", then, f"{about}. Past profit changes too.")
