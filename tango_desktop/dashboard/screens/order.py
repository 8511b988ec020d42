"""One order: why it is stuck, its lines and its timeline."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from tango_core.domain.quantities import quantity_text
from tango_core.fulfillment.models import Event, OneOrder, OrderStory
from tango_core.orders.models import OrderLine
from tango_desktop.dashboard.active_shop import OpenShop
from tango_desktop.dashboard.dialogs.edits import escalation_form, resolution_form
from tango_desktop.dashboard.screens.page import BACK, Page
from tango_desktop.dashboard.widgets.table import Table
from tango_desktop.display import formats, order_text
from tango_desktop.display.columns import Column
from tango_desktop.server.arguments import checked

_LINES: list[Column[OrderLine]] = [
    Column("Product", "product_name"),
    Column("SKU", "sku", optional=3),
    Column("Quantity", "quantity", "count", instead=lambda line: quantity_text(line.quantity)),
    Column("Price", "unit_price", "money"),
    Column("Amount", "line_total", "money", optional=2),
    Column("Discount", "discount_amount", "money"),
    Column("Paid", "paid_amount", "money"),
    Column("Since", order_text.line_remark, optional=1),
]
_EVENTS: list[Column[Event]] = [
    Column("When", "at", "moment"),
    Column("What", "event", "words"),
    Column("Detail", "detail"),
]


class OrderPage(Page):
    SECTION = "orders"
    BINDINGS: ClassVar[list[BindingType]] = [
        BACK,
        Binding("e", "escalate", "Escalate"),
        Binding("r", "resolve", "Resolve", tooltip="Resolve this order's escalation"),
    ]

    def __init__(self, opened: OpenShop | None, order_id: str) -> None:
        super().__init__(opened)
        self._order_id = order_id
        self._story: OrderStory | None = None

    @property
    def currency(self) -> str:
        return self._story.order.currency if self._story else super().currency

    def body(self) -> ComposeResult:
        yield Static(id="title", classes="line")
        yield Static(id="facts", classes="line")
        yield Static(id="charges", classes="paragraph")
        yield Static(id="diagnosis", classes="paragraph")
        yield Table("Timeline", _EVENTS, lambda event: (event.at, event.event), id="timeline")
        yield Table("Lines", _LINES, lambda line: (line.product_id, line.unit_price), id="order-lines")

    def reload(self) -> None:
        shop = self.shop
        self.load(
            "order",
            lambda: shop.order(checked(OneOrder, {"order_id": self._order_id})),
            self._show,
            self._gone,
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        story = self._story
        if action == "escalate":
            return bool(story and story.flag and not story.escalation)
        return (
            bool(story and story.escalation)
            if action == "resolve"
            else super().check_action(action, parameters)
        )

    def action_escalate(self) -> None:
        self.open(escalation_form(self.shop, self._order_id, self.tell))

    def action_resolve(self) -> None:
        if self._story and (escalation := self._story.escalation):
            self.open(resolution_form(self.shop, escalation.id, escalation.order_id, self.tell))

    def _show(self, story: OrderStory) -> None:
        self._story, order = story, story.order
        escalated = f"  Escalated as {story.escalation.id}" if story.escalation else ""
        self.write("title", (formats.plain(f"Order {order.id}"), "bold"), (escalated, "$text-warning"))
        facts = [order.customer_name, order.country, (order.payment_status or "").replace("_", " ")]
        if story.flag and story.flag.money_at_risk:
            facts.append(f"{order_text.at_risk(story.flag, self.money)} at risk")
        self.write("facts", (" · ".join(formats.plain(fact) for fact in facts if fact), "dim"))
        charges = (f"{formats.plain(name)} {self.money(value)}" for name, value in order_text.charges(order))
        self.write("charges", " · ".join(charges))
        diagnosis = formats.plain(story.diagnosis)
        if story.flag:
            self.write("diagnosis", (diagnosis, "$text-warning"), ("\nNext: ", "bold"), story.flag.next_step)
        else:
            self.write("diagnosis", diagnosis)
        self.table("timeline").show(story.timeline)
        self.table("order-lines").show(order.lines)
        self.refresh_bindings()

    def _gone(self, message: str) -> None:
        self._story = None
        self.write("charges")
        self.write("diagnosis", message)
        for table in self.query(Table):
            table.say(" ")
