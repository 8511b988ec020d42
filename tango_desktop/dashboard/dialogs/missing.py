"""The form that supplies one row of the checklist."""

from collections.abc import Callable, Sequence
from typing import Any

from tango_core import BadRequest, Shop
from tango_core.changes.models import Updated, UpdateQuery
from tango_core.checklist.models import Lacking, Missing
from tango_core.domain.text import counted
from tango_desktop.dashboard.dialogs.cost_rules import estimate_form
from tango_desktop.dashboard.dialogs.fields import AmountField, Field, WholeField
from tango_desktop.dashboard.dialogs.form import Form
from tango_desktop.dashboard.dialogs.quantity_field import QuantityField
from tango_desktop.display import formats
from tango_desktop.server.arguments import checked

# It gets any notes on what was done.
Saved = Callable[[Sequence[str]], object]


def missing_form(shop: Shop, missing: Missing, currency: str, saved: Saved) -> Form[Any]:
    if missing.rule:
        return estimate_form(shop, missing.name, missing.rule, missing.days, lambda done: saved(done.notes))
    if missing.fact == "cost":
        return _costs_form(shop, missing, currency, saved)
    return (_counts_form if missing.fact == "stock" else _lead_time_form)(shop, missing, saved)


def _costs_form(shop: Shop, missing: Missing, currency: str, saved: Saved) -> Form[Any]:
    def sells_at(product: Lacking) -> str:
        return "" if product.price is None else f". It sells at {formats.money(product.price, currency)}"

    sizes = _sizes(missing) if len(missing.products) > 1 else {}
    hint = (
        f"Of one unit, in all {len(sizes)} sizes" if sizes else f"Of one unit{sells_at(missing.products[0])}"
    )
    fields = [
        AmountField("cost", "Cost", hint=hint),
        *(AmountField(name, _label(x), hint=f"If it differs{sells_at(x)}") for name, x in sizes.items()),
    ]

    def save(cost: float | None, **typed: float | None) -> Updated:
        own = {sizes[name].product_id: amount for name, amount in typed.items() if amount is not None}
        return _update(shop, "cost", dict.fromkeys((x.product_id for x in missing.products), cost) | own)

    return _form(f"Cost of {missing.name}", fields, save, saved, "A first cost holds for past sales too.")


def _counts_form(shop: Shop, missing: Missing, saved: Saved) -> Form[Any]:
    sizes = _sizes(missing)
    fields = [QuantityField(name, _label(x) if len(sizes) > 1 else "Stock") for name, x in sizes.items()]

    def save(**typed: float | None) -> Updated:
        return _update(shop, "stock", {sizes[name].product_id: count for name, count in typed.items()})

    return _form(f"Stock of {missing.name}", fields, save, saved, "As counted now. Later sales come off it.")


def _lead_time_form(shop: Shop, missing: Missing, saved: Saved) -> Form[Any]:
    def save(lead_time_days: int) -> Updated:
        days: dict[str, object] = {"lead_time_days": lead_time_days}
        changes = {
            "suppliers": [days | {"supplier": name} for name in missing.suppliers],
            "products": [days | {"sku": each.product_id} for each in missing.products],
        }
        return shop.update_products(checked(UpdateQuery, changes))

    field = WholeField("lead_time_days", "Lead time", hint="Days from order to delivery", required=True)
    whose = [
        *([counted(len(missing.suppliers), "supplier")] if missing.suppliers else []),
        *([f"{counted(len(missing.products), 'product')} with no supplier"] if missing.products else []),
    ]
    about = f"For {' and '.join(whose)}. A product keeps any lead time of its own."
    return _form(missing.name, [field], save, saved, about)


def _form(
    title: str, fields: Sequence[Field], save: Callable[..., object], saved: Saved, about: str
) -> Form[Any]:
    return Form(title, fields, save, "Save", lambda _: saved(()), about)


def _sizes(missing: Missing) -> dict[str, Lacking]:
    """By the name of each one's field."""
    return {f"size-{at}": each for at, each in enumerate(missing.products)}


def _label(product: Lacking) -> str:
    """A waist can come in two lengths, which only the end of the name tells apart."""
    return formats.plain(product.name.rpartition(" - ")[2] if " - " in product.name else product.size)


def _update(shop: Shop, fact: str, values: dict[str, Any]) -> Updated:
    updates = [{"sku": key, fact: value} for key, value in values.items() if value is not None]
    if not updates:
        raise BadRequest("Enter a number, or cancel.")
    return shop.update_products(checked(UpdateQuery, {"products": updates}))
