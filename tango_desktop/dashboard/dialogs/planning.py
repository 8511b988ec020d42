"""The forms that tell the plan of promotions, closures, suppliers' terms and what stock costs to hold."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import Any

from tango_core import BadRequest, Shop
from tango_core.changes.models import UpdateQuery
from tango_core.domain.fields import WEEKDAYS
from tango_core.domain.periods import ONE_DAY
from tango_core.planning.models.plan import StyleLine, SupplierTotals
from tango_core.planning.models.settings import PlanSettings, PlanSettingsQuery
from tango_desktop.dashboard.dialogs.fields import AmountField, ChoiceField, DayField, Field, WholeField
from tango_desktop.dashboard.dialogs.form import Form
from tango_desktop.dashboard.dialogs.quantity_field import QuantityField
from tango_desktop.server.arguments import checked

Tell = Callable[[str], object]
_DAYS = DayField("first", "First day", required=True), DayField("last", "Last day", required=True)


def quantities_form(line: StyleLine, keep: Callable[[dict[str, float | None]], object]) -> Form[Any]:
    """`keep` gets each product's quantity, and None for the plan's."""
    names = {"quantity" if line.sku is not None else f"size-{at}": x for at, x in enumerate(line.sizes)}

    def allowed(**typed: float | None) -> dict[str, float | None]:
        if any((quantity or 0) < 0 for quantity in typed.values()):
            raise BadRequest("The quantity cannot be negative. 0 leaves the product out.")
        changed = {name: x for name, x in typed.items() if x != names[name].quantity}
        return {names[name].product_id: quantity for name, quantity in changed.items()}

    hint = "Empty goes back to the plan's"
    fields = [QuantityField(name, each.size or "Buy", each.quantity, hint) for name, each in names.items()]
    return Form(line.style, fields, allowed, "Change", keep, line.reason)


def promotion_form(shop: Shop, tell: Tell) -> Form[str]:
    fields = [
        *_DAYS,
        AmountField("discount_percent", "Discount", hint="In percent"),
        AmountField("lift", "Lift", hint="Times the usual sales. Empty: estimated"),
        Field("category", "Category", hint="Empty: all"),
        Field("sku", "Product", hint="A SKU or a style. Empty: all"),
    ]
    return _event_form(shop, "promotion", fields, tell, "The plan buys for the extra sales of these days.")


def closure_form(shop: Shop, supplier: str | None, tell: Tell) -> Form[str]:
    fields = [Field("supplier", "Supplier", supplier, required=True), *_DAYS]
    return _event_form(shop, "closure", fields, tell, "Nothing moves on these days, so the plan buys ahead.")


def stakes_form(shop: Shop, now: PlanSettings, tell: Tell) -> Form[str]:
    fields = [
        AmountField("holding_cost_percent", "Holding cost", now.holding_cost_percent, required=True),
        AmountField("assumed_margin_percent", "Margin", now.assumed_margin_percent, required=True),
    ]
    about = (
        "Holding cost is what a year on the shelf costs, in percent of a product's cost. A higher one buys "
        "less. The margin, in percent of the price, is for products without a cost."
    )
    return Form("Settings", fields, lambda **typed: _set(shop, **typed), "Save", tell, about)


def terms_form(shop: Shop, supplier: SupplierTotals | None, tell: Tell) -> Form[str]:
    fields = [
        Field("supplier", "Supplier", supplier and supplier.supplier, required=True),
        WholeField("lead_time_days", "Lead time", hint="Days from order to delivery"),
        AmountField("min_order_value", "Minimum order", supplier and supplier.min_order_value, "Its value"),
        AmountField("free_freight_from", "Free freight", supplier and supplier.free_freight_from, "From"),
        AmountField("freight", "Freight", hint="For a smaller order"),
        ChoiceField(
            "order_day", "Order day", choices={"": "Unchanged", "any": "Any"} | {x: x for x in WEEKDAYS}
        ),
    ]

    def save(**typed: Any) -> str:
        return shop.update_products(checked(UpdateQuery, {"suppliers": [typed]})).summary

    return Form("Supplier's terms", fields, save, "Save", tell, "An empty field stays as it is. 0 is none.")


def _event_form(shop: Shop, kind: str, fields: Sequence[Field], tell: Tell, about: str) -> Form[str]:
    def save(first: date, last: date, **typed: Any) -> str:
        return _set(shop, **{kind: {"from": first, "to": last + ONE_DAY, **typed}})

    return Form(kind.capitalize(), fields, save, "Save", tell, about)


def _set(shop: Shop, **stated: Any) -> str:
    return shop.set_planning(checked(PlanSettingsQuery, stated)).summary or "Nothing was changed."
