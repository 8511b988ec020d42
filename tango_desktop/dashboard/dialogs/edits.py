"""The forms that change a product or an order. Several screens open each."""

from collections.abc import Callable
from typing import Any

from tango_core import BadRequest, Shop
from tango_core.changes.models import JournalEntry, UpdateQuery
from tango_core.domain.quantities import quantity_text
from tango_core.fulfillment.models import Escalated, NewEscalation, NewThresholds, Resolution, Thresholds
from tango_core.orders.models import PlacementQuery
from tango_core.planning.models.products import ProductSummary
from tango_desktop.dashboard.dialogs.fields import AmountField, ChoiceField, DayField, Field, WholeField
from tango_desktop.dashboard.dialogs.form import Form
from tango_desktop.dashboard.dialogs.notice import Notice
from tango_desktop.dashboard.dialogs.quantity_field import QuantityField
from tango_desktop.display import formats
from tango_desktop.server.arguments import checked

Tell = Callable[[str], object]
_WEEKS = {
    "mon tue wed thu fri sat sun": "Every day",
    "mon tue wed thu fri": "Monday to Friday",
    "mon tue wed thu fri sat": "Monday to Saturday",
    "mon tue wed thu sun": "Sunday to Thursday",
}


def product_form(shop: Shop, product: ProductSummary, tell: Tell) -> Form[str]:
    fields = [
        QuantityField("stock", "Stock", product.stock, "As counted now"),
        AmountField("cost", "Cost", product.cost, "Of one unit"),
        DayField("cost_from", "Cost from", hint="YYYY-MM-DD. Default: today"),
        Field("supplier", "Supplier", product.supplier or None),
        WholeField("lead_time_days", "Lead time", product.lead_time_days, "Days from order to delivery"),
    ]

    def save(**typed: Any) -> str:
        # An untouched stock figure is not a new count.
        changed = {field.name: typed[field.name] for field in fields if typed[field.name] != field.value}
        if not changed:
            return "Nothing was changed."
        if changed.get("stock", 0) is None:
            raise BadRequest("Stock cannot be made unknown again. Enter a count.")
        if "cost_from" in changed:
            changed["cost"] = typed["cost"]
        cleared = [name for name, value in changed.items() if value is None]
        update = {"sku": product.id, **changed, "clear": cleared or None}
        return shop.update_products(checked(UpdateQuery, {"products": [update]})).summary

    about = (
        "This changes Tango's copy, not your platform's. A field you empty goes back to what was imported."
    )
    return Form(f"Edit {product.name}", fields, save, "Save", tell, about)


def simulation_form(
    shop: Shop, product: ProductSummary | None, show: Callable[[Notice], object]
) -> Form[list[str]]:
    name = product and (product.sku or product.name)

    def place(customer: str, wanted: str, quantity: float) -> list[str]:
        found = product if product and wanted == name else shop.product(wanted).product
        items = [{"product_id": found.id, "quantity": quantity}]
        placed = shop.place_order(checked(PlacementQuery, {"customer_name": customer, "items": items}))
        left = placed.updated_stock_levels[0].new_stock
        total = formats.money(placed.receipt.total_amount, placed.currency)
        return [
            f"{quantity_text(quantity)} × {found.name} comes to {total}."
            + ("" if left is None else f" That leaves {quantity_text(left)} in stock."),
            *(
                f"It would run out on {formats.day(move.runs_out_on_with_order)}, against "
                f"{formats.day(move.runs_out_on) if move.runs_out_on else 'over a year away'} without it."
                for move in placed.stock_outs or []
                if move.runs_out_on_with_order
            ),
            *placed.notes,
        ]

    fields = [
        Field("wanted", "Product", name, "A SKU or whole name", required=True),
        QuantityField("quantity", "Quantity", 1, required=True),
        Field("customer", "Customer", "Test customer", required=True),
    ]
    about = "A sandbox stores the order. A real shop only checks and prices it."
    return Form(
        "Simulate an order", fields, place, "Order", lambda said: show(Notice("Simulated order", said)), about
    )


def escalation_form(shop: Shop, order_id: str, tell: Tell) -> Form[Escalated]:
    return Form(
        f"Escalate {order_id}",
        [Field("reason", "Reason", hint="Optional")],
        lambda reason: shop.create_escalation(
            checked(NewEscalation, {"order_id": order_id, "reason": reason})
        ),
        "Escalate",
        lambda done: tell(f"{'Escalated' if done.created else 'Already escalated'} as {done.escalation.id}."),
        "This records in Tango that the order needs a person. It messages nobody.",
    )


def resolution_form(shop: Shop, escalation_id: str, order_id: str, tell: Tell) -> Form[Any]:
    return Form(
        f"Resolve {escalation_id}, of {order_id}",
        [Field("note", "Note", hint="What was done", required=True)],
        lambda note: shop.resolve_escalation(checked(Resolution, {"order_id": escalation_id, "note": note})),
        "Resolve",
        lambda _: tell(f"Resolved {escalation_id}. The order stays flagged until its data changes."),
    )


def thresholds_form(shop: Shop, now: Thresholds, tell: Tell) -> Form[Any]:
    days = " ".join(now.working_days or ()) or next(iter(_WEEKS))
    stages = "picking", "packing", "carrier_handoff", "unshipped"
    fields = [
        *(
            AmountField(f"{name}_hours", formats.words(name), getattr(now, f"{name}_hours"), required=True)
            for name in stages
        ),
        ChoiceField("working_days", "Counting", days, choices={days: days} | _WEEKS),
    ]

    def save(working_days: str, **hours: float) -> object:
        return shop.set_thresholds(checked(NewThresholds, {**hours, "working_days": working_days.split()}))

    about = "Hours that an order may wait. Unshipped is for sources that name no stage."
    return Form("Thresholds", fields, save, "Save", lambda _: tell("Saved the thresholds."), about)


def undo_form(shop: Shop, entry: JournalEntry, tell: Tell) -> Form[str]:
    about = formats.plain(f"{entry.summary} ({entry.actor}, {formats.moment(entry.at)})")
    return Form(f"Undo change {entry.id}", [], lambda: shop.undo(entry.id).summary, "Undo", tell, about)
