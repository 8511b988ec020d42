"""Rules for costs, as a person types and reads them."""

from tango_core.domain.cost_rules import category_of
from tango_core.domain.money import amount_text
from tango_core.domain.periods import ONE_DAY
from tango_core.domain.text import fold
from tango_core.profit.models import Rule
from tango_desktop.display.columns import Column


def rule_about(word: str, name: str | None = None) -> dict[str, str | None]:
    """A word that is no category, such as rent, names another expense."""
    category = "goods" if fold(word) in ("goods", "cogs", "product", "products") else category_of(word)
    return {"category": category, "name": name or (word if category == "other" != fold(word) else None)}


def _amounts(rule: Rule) -> str:
    each = {"an order": rule.per_order, "a unit": rule.per_unit, "a month": rule.per_month}
    parts = [f"{amount_text(amount, 'XXX')} {of}" for of, amount in each.items() if amount is not None]
    return " + ".join(parts if rule.percent is None else [f"{rule.percent:g}%", *parts])


RULE_COLUMNS: list[Column[Rule]] = [
    Column("No.", "number", "count"),
    Column("For", lambda rule: f"{rule.category}: {rule.name}" if rule.name else rule.category),
    Column("Costs", _amounts),
    Column("Only", lambda rule: ", ".join(filter(None, [rule.channel, rule.payment_method])), optional=1),
    Column("From", lambda rule: rule.days.start or "", "day"),
    Column("Through", lambda rule: rule.days.end - ONE_DAY if rule.days.end else "", "day"),
]
