"""The forms that add and remove a rule for a cost."""

from collections.abc import Callable
from typing import Any

from tango_core import Shop, ShopBusy
from tango_core.profit.models import Rule, Rules, RulesQuery
from tango_desktop.dashboard.dialogs.fields import AmountField, DayField, Field
from tango_desktop.dashboard.dialogs.form import Form
from tango_desktop.display.cost_rules import RULE_COLUMNS, rule_about
from tango_desktop.server.arguments import checked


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


def removal_form(shop: Shop, rule: Rule, then: Callable[[Rules], object]) -> Form[Rules]:
    def remove() -> Rules:
        if rule not in shop.cost_rules().rules:
            raise ShopBusy("The rules have changed meanwhile. Choose it again.")
        return shop.set_costs(RulesQuery(remove=[rule.number]))

    about = ", ".join(column.value(rule) for column in RULE_COLUMNS[1:3])
    return Form("Remove this rule", [], remove, "Remove", then, f"{about}. Past profit changes too.")
