"""How advice is worded for a merchant: as a command in a terminal, and as a key in the dashboard."""

from tango_core.domain.advice import Reader, Step
from tango_desktop.display.formats import words

_SPELLINGS = {
    "order_id": "ORDER",
    "purchase_order_id": "ORDER",
    "products": "PRODUCT",
    "products.sku": "PRODUCT",
    "lines": "PRODUCT=QUANTITY",
    "lines.sku": "PRODUCT",
    "lines.quantity": "QUANTITY",
    "lines.unit_cost": "COST",
}
_LABELS = {
    "already_counted": "Counted",
    "expected_on": "Due on",
    "lead_time_days": "Lead time",
    "shop": "a new name in 'Into the shop'",
    "url": "Address",
}


class CommandLine(Reader):
    """Also for the tray, which has no keys."""

    calls_tools = False

    def step(self, step: Step) -> str:
        return f"`tango {step.command}`" if step.command else _key(step, "the dashboard's")

    def argument(self, place: str) -> str:
        names = _names(place)
        # `tango update` and `tango cost` have an option for each field of these lists.
        name = (
            names[-1] if names[0] in ("products", "suppliers", "rules", "promotion", "closure") else names[0]
        )
        return _SPELLINGS.get(".".join(names)) or flag(name)


class Screens(CommandLine):
    def step(self, step: Step) -> str:
        return _key(step, "the") if step.key else super().step(step)

    def argument(self, place: str) -> str:
        name = _names(place)[-1]
        return _LABELS.get(name) or words(name)

    def option(self, name: str, *values: str) -> str:
        if name == "map":
            pairs = (value.split("=", 1) for value in values)
            return (
                f"Map columns ({', '.join(f'{words(field)}: {column or None}' for field, column in pairs)})"
            )
        return _LABELS.get(name) or f"'{': '.join([words(name), *values])}'"


def flag(argument: str) -> str:
    return "--" + argument.replace("_", "-")


def _key(step: Step, whose: str) -> str:
    if step.key.isdigit():
        return f"{step.label} (screen {step.key})"
    return f"{step.label} ({step.key} on {whose} {step.screen.capitalize()} screen)"


def _names(place: str) -> list[str]:
    return [name for name in place.split(".") if not name.isdigit()]
