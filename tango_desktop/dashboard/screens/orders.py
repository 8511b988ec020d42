"""The queue of flagged orders, every order, and the escalations."""

from functools import partial
from typing import Any, ClassVar, get_args

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Button, Input, Static, TabbedContent, TabPane

from tango_core.domain.records import OrderStatus
from tango_core.domain.replies import MAX_FILTER_LENGTH
from tango_core.domain.text import counted
from tango_core.fulfillment.models import Escalation, FlaggedOrder, FlaggedOrders, FlaggedQuery
from tango_core.orders.models import OrderSearch, OrderSummary
from tango_desktop.dashboard.active_shop import OpenShop
from tango_desktop.dashboard.dialogs.edits import (
    escalation_form,
    resolution_form,
    simulation_form,
    thresholds_form,
)
from tango_desktop.dashboard.figures import cause, nothing_flagged
from tango_desktop.dashboard.rows import Rows, Window
from tango_desktop.dashboard.screens.order import OrderPage
from tango_desktop.dashboard.screens.page import NO_ORDERS, Page
from tango_desktop.dashboard.widgets.choice import Choice
from tango_desktop.dashboard.widgets.table import Table
from tango_desktop.display import formats, order_text
from tango_desktop.display.columns import Column, Tone

_STATUS_TONES: dict[str, Tone] = {"pending": "warning", "shipped": "", "delivered": ""}
_ALL: list[Column[OrderSummary]] = [
    Column("Order", "id"),
    Column("Placed", "placed_at", "moment"),
    Column("Customer", "customer_name"),
    Column("Country", "country", optional=2),
    Column("Status", "status", "words", tone=lambda order: _STATUS_TONES.get(order.status, "muted")),
    Column("Payment", "payment_status", "words", optional=1),
    Column("Total", "total_amount", "money"),
]
_ESCALATIONS: list[Column[Escalation]] = [
    Column("Escalation", "id", optional=1),
    Column("Order", "order_id"),
    Column("Status", "status", "words", tone=lambda each: "warning" if each.status == "open" else "muted"),
    Column("Opened", "created_at", "moment", optional=2),
    Column("By", "created_by", optional=3),
    Column("Reason", "reason"),
    Column("Resolution", "resolution"),
]


def at_risk_column(page: Page, optional: int = 0) -> Column[FlaggedOrder]:
    def in_words(order: FlaggedOrder) -> str:
        return order_text.at_risk(
            order, partial(formats.money, currency=order.order_currency or page.currency)
        )

    return Column("At risk", "money_at_risk", "money", optional, instead=in_words)


def _flagged_columns(page: Page) -> list[Column[FlaggedOrder]]:
    return [
        Column("Order", "order_id"),
        Column("Customer", "customer_name", optional=2),
        Column("Placed", "placed_at", "moment", optional=3),
        cause(),
        Column("Reported", "error_reason", optional=4),
        Column("Hours late", "hours_overdue", "number"),
        at_risk_column(page),
        Column("Escalated", "escalation_id", optional=1),
    ]


class OrdersPage(Page):
    SECTION = "orders"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "search", "Search", key_display="/"),
        Binding("f", "choose('status')", "Filter"),
        Binding("e", "escalate", "Escalate"),
        Binding("r", "resolve", "Resolve", tooltip="Resolve this order's escalation"),
        Binding("o", "simulate", "Simulate", tooltip="Simulate an order"),
        Binding("l", "thresholds", "Thresholds", show=False, tooltip="Set how long orders may wait"),
    ]

    def __init__(self, opened: OpenShop | None, whose: str = "", **only: Any) -> None:
        """With `only`, which narrows the list of all orders, it stands on top of another screen."""
        super().__init__(opened)
        self._whose, self._only = whose, only

    def body(self) -> ComposeResult:
        statuses = {"": "Any status"} | {name: formats.words(name) for name in get_args(OrderStatus)}
        with TabbedContent(initial="all" if self._only else "queue"):
            with TabPane("Flagged", id="queue"):
                with Horizontal(classes="toolbar"):
                    yield Static(id="thresholds", classes="hint")
                    yield Button("l Change", compact=True, action="screen.thresholds")
                yield Table(
                    "Flagged", _flagged_columns(self), lambda order: order.order_id, id="flagged-orders"
                )
                yield Static(id="next-step", classes="paragraph")
            with TabPane("All orders", id="all"):
                with Horizontal(classes="toolbar"):
                    hint = "/ Search by number, customer or email"
                    yield Input("", hint, max_length=MAX_FILTER_LENGTH, compact=True, id="search")
                    yield Choice(statuses, id="status")
                title = formats.plain(f"Orders of {self._whose}") if self._only else "Newest first"
                yield Table(title, _ALL, lambda order: order.full_id, id="orders")
            with TabPane("Escalations", id="escalated"):
                empty = "None yet. On a flagged order, e escalates it."
                yield Table("Escalations", _ESCALATIONS, lambda each: each.id, id="escalations", empty=empty)

    def reload(self) -> None:
        if self.view == "queue":
            asking = partial(self.shop.flagged_orders, FlaggedQuery())
            self.load("flagged", asking, self._show_flagged, self.table("flagged-orders").say)
        elif self.view == "all":
            self._search()
        else:
            table = self.table("escalations")
            self.load(
                "escalations", self.shop.escalations, lambda reply: table.show(reply.escalations), table.say
            )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        views = {"choose": ["all"], "escalate": ["queue"], "resolve": ["queue", "escalated"]}
        return self.view in views[action] if action in views else super().check_action(action, parameters)

    def action_search(self) -> None:
        self.open_view("all")
        self.set_focus(self.query_one(Input))

    def action_escalate(self) -> None:
        if order := self.table("flagged-orders").row:
            self.open(escalation_form(self.shop, order.order_id, self.tell))

    def action_resolve(self) -> None:
        match self.table("flagged-orders" if self.view == "queue" else "escalations").row:
            case (
                FlaggedOrder(escalation_id=str(name), order_id=order)
                | Escalation(id=name, order_id=order, status="open")
            ):
                self.open(resolution_form(self.shop, name, order, self.tell))
            case _:
                self.tell("This order has no open escalation.")

    def action_simulate(self) -> None:
        self.open(simulation_form(self.shop, None, self.app.push_screen))

    def action_thresholds(self) -> None:
        self.load(
            "thresholds",
            self.shop.thresholds,
            lambda reply: self.open(thresholds_form(self.shop, reply.thresholds, self.tell)),
        )

    @on(Input.Changed)
    @on(Choice.Picked)
    def _narrowed(self) -> None:
        self._search(from_top=True)

    @on(Table.Highlighted, "#flagged-orders")
    def _advise(self, event: Table.Highlighted) -> None:
        if order := event.row:
            reported = f"{formats.plain(order.error_reason).rstrip('.')}. " if order.error_reason else ""
            self.write("next-step", reported, ("Next: ", "bold"), order.next_step)
        else:
            self.write("next-step")

    @on(Table.Chosen)
    def _open(self, event: Table.Chosen) -> None:
        row = event.row
        self.open(OrderPage(self.opened, row.full_id if isinstance(row, OrderSummary) else row.order_id))

    def _show_flagged(self, flagged: FlaggedOrders) -> None:
        table, limits = self.table("flagged-orders"), flagged.thresholds
        self.write(
            "thresholds",
            f"{'Working hours' if limits.working_days else 'Hours'} allowed: "
            f"picking {limits.picking_hours:g}, packing {limits.packing_hours:g}, "
            f"handoff {limits.carrier_handoff_hours:g}, else {limits.unshipped_hours:g}",
        )
        table.empty = nothing_flagged(flagged, self.standing.has_orders)
        at_risk = f", {order_text.at_risk(flagged, self.money)} at risk" if flagged.money_at_risk else ""
        table.retitle(
            f"{counted(len(flagged.orders), 'flagged order')}{at_risk}" if flagged.orders else "Flagged"
        )
        table.show(flagged.orders)

    def _search(self, from_top: bool = False) -> None:
        shop, table = self.shop, self.table("orders")
        filters = {"search": self.query_one(Input).value, "status": self.chosen("status")}
        filters |= self._only

        def source(window: Window) -> Rows[OrderSummary]:
            found = shop.browse_orders(OrderSearch(**filters, limit=window.size).starting_at(window.start))
            return Rows(found.orders, found.total_matches)

        table.empty = "No order matches." if self.standing.has_orders else NO_ORDERS
        table.browse(source, from_top)
