"""One purchase order: saving it for the supplier, and receiving what arrives."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from tango_core import BadRequest
from tango_core.domain.quantities import quantity_text
from tango_core.domain.text import counted
from tango_core.planning.models.purchases import (
    NewDelivery,
    OrderedLine,
    PurchaseOrder,
    PurchaseOrders,
    PurchaseQuery,
    Received,
)
from tango_desktop.dashboard.active_shop import OpenShop
from tango_desktop.dashboard.dialogs.csv_export import unused_file
from tango_desktop.dashboard.dialogs.fields import AmountField, Field, PathField, TickField
from tango_desktop.dashboard.dialogs.form import Form
from tango_desktop.dashboard.dialogs.quantity_field import QuantityField
from tango_desktop.dashboard.screens.page import BACK, Page
from tango_desktop.dashboard.widgets.table import Table
from tango_desktop.display import formats
from tango_desktop.display.columns import Column
from tango_desktop.new_file import new_file
from tango_desktop.server.arguments import checked


def status_of(order: PurchaseOrder) -> str:
    return order.status + ", overdue" * order.overdue


class PurchaseOrderPage(Page):
    SECTION = "restock"
    BINDINGS: ClassVar[list[BindingType]] = [
        BACK,
        Binding("d", "save", "Save for supplier", tooltip="Save it as a printable page or as CSV"),
        Binding("e", "arriving", "Arriving", tooltip="Say how many of this line have arrived"),
        Binding("r", "receive", "Receive", tooltip="Add what has arrived to stock"),
    ]

    def __init__(self, opened: OpenShop | None, number: str, notes: Sequence[str] = ()) -> None:
        super().__init__(opened)
        self._number, self._notes_on_making = number, notes
        self._order: PurchaseOrder | None = None
        # By product id, where it is not all that is outstanding.
        self._arriving: dict[str, float] = {}

    def body(self) -> ComposeResult:
        columns: list[Column[OrderedLine]] = [
            Column("Product", "product_name"),
            Column("SKU", "sku", optional=3),
            Column("Ordered", "quantity", "count"),
            Column("Received", "received", "count"),
            Column(
                "Arriving",
                self._units,
                "count",
                tone=lambda line: "warning" if self._units(line) != line.outstanding else "",
            ),
            Column("Unit cost", "unit_cost", "money", optional=2),
            Column("Cost", "cost", "money", optional=1),
        ]
        yield Static(id="title", classes="line")
        yield Static(id="facts", classes="line")
        yield Table("Lines", columns, lambda line: line.product_id, id="purchase-order-lines")

    def reload(self) -> None:
        self.note("made", self._notes_on_making)
        asking = partial(self.shop.purchase_orders, PurchaseQuery(purchase_order_id=self._number))
        self.load("order", asking, self._show, self._gone)

    def action_save(self) -> None:
        shop = self.shop

        def save(path: Path) -> str:
            if (kind := path.suffix.lower().lstrip(".")) not in ("html", "csv"):
                raise BadRequest("Name a .html or .csv file. A browser prints the page as PDF.")
            reply = shop.purchase_orders(
                checked(PurchaseQuery, {"purchase_order_id": self._number, "export": kind})
            )
            with new_file(path) as file:
                file.write(reply.document or "")
            return f"Saved {path}"

        field = PathField("path", "File", unused_file(self._number, ".html"), required=True)
        about = "A name that ends in .html gives a printable page, and .csv a table."
        self.open(Form(f"Save {self._number}", [field], save, "Save", self.tell, about))

    @on(Table.Chosen)
    def action_arriving(self) -> None:
        table = self.table("purchase-order-lines")
        if not (line := table.row):
            return

        def allowed(units: float) -> float:
            if units < 0:
                raise BadRequest("The quantity cannot be negative.")
            return units

        def keep(units: float) -> None:
            self._arriving[line.product_id] = units
            table.refresh()

        field = QuantityField("units", "Arriving", self._units(line), required=True)
        to_come = quantity_text(line.outstanding)
        about = f"{to_come} are still to come. Nothing is recorded until you receive the delivery."
        self.open(Form(line.product_name, [field], allowed, "Change", keep, about))

    def action_receive(self) -> None:
        if not (self._order and self._order.outstanding_units):
            self.tell("Nothing is outstanding.")
            return
        shop = self.shop
        lines = [
            {"sku": line.product_id, "quantity": self._units(line)}
            for line in self._order.lines or []
            if self._units(line)
        ]

        def receive(**typed: Any) -> Received:
            if not (lines or typed["cancel_rest"]):
                raise BadRequest("Nothing is arriving. Change a line's quantity, or close the order.")
            given = {"purchase_order_id": self._number, "lines": lines or None, **typed}
            reply = shop.receive_purchase_order(checked(NewDelivery, given))
            if not reply.recorded:
                raise BadRequest(" ".join(self.own_notes(reply.notes)))
            return reply

        def received(reply: Received) -> None:
            self._arriving.clear()
            self._notes_on_making = reply.notes
            self.tell(f"Received {counted(reply.units_received, 'unit')}.")

        fields = [
            Field("reference", "Reference", hint="Such as the delivery note's number"),
            AmountField("freight", "Freight", hint="Spread over the units' cost"),
            AmountField("duty", "Duty"),
            TickField("already_counted", "Counted", hint="The latest stock count includes these"),
            TickField("cancel_rest", "Close", hint="No more will come"),
        ]
        units = counted(sum(map(self._units, self._order.lines or [])), "unit")
        about = f"Adds {units} to Tango's stock, and not to your platform's."
        self.open(Form(f"Receive {self._number}", fields, receive, "Receive", received, about))

    def _units(self, line: OrderedLine) -> float:
        return self._arriving.get(line.product_id, line.outstanding)

    def _show(self, reply: PurchaseOrders) -> None:
        self._order = order = reply.purchase_orders[0]
        self.write(
            "title",
            (formats.plain(f"{order.id} to {order.supplier}" if order.supplier else order.id), "bold"),
        )
        facts = [
            formats.words(status_of(order)),
            f"due {formats.day(order.expected_on)}",
            counted(order.units, "unit"),
            order.cost is not None and formats.money(order.cost, order.currency),
        ]
        self.write("facts", (" · ".join(fact for fact in facts if fact), "dim"))
        self.table("purchase-order-lines").show(order.lines or [])

    def _gone(self, message: str) -> None:
        self._order = None
        self.write("facts", "")
        self.table("purchase-order-lines").say(message)
