"""The buy list by supplier, and the purchase orders made from it."""

from dataclasses import replace
from datetime import date
from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Static, TabbedContent, TabPane

from tango_core.domain.quantities import quantity_text
from tango_core.domain.text import counted
from tango_core.planning.models.plan import NO_SUPPLIER, Plan, PlanQuery, StyleLine, SupplierTotals
from tango_core.planning.models.purchases import NewPurchase, Purchased, PurchaseOrder, PurchaseQuery
from tango_core.planning.purchases.lines import totals_of, with_quantities
from tango_desktop.dashboard.active_shop import OpenShop
from tango_desktop.dashboard.dialogs import planning
from tango_desktop.dashboard.dialogs.fields import AmountField, DayField, Field, WholeField
from tango_desktop.dashboard.dialogs.form import Form
from tango_desktop.dashboard.figures import nothing_to_buy, runs_out
from tango_desktop.dashboard.screens.product import ProductPage
from tango_desktop.dashboard.screens.purchase_order import PurchaseOrderPage, status_of
from tango_desktop.dashboard.screens.restock_tabs import CALENDAR_KEYS, RestockTabs
from tango_desktop.dashboard.widgets.choice import Choice
from tango_desktop.dashboard.widgets.table import Table
from tango_desktop.display import buy_list, formats
from tango_desktop.display.columns import Column
from tango_desktop.server.arguments import checked

_ALL_SUPPLIERS = {"": "All suppliers"}
_ORDERS: list[Column[PurchaseOrder]] = [
    Column("Order", "id"),
    Column("Supplier", "supplier"),
    Column("Status", status_of, "words", tone=lambda order: "bad" if order.overdue else ""),
    Column("Made", "created_on", "day", optional=3),
    Column("Due", "expected_on", "day"),
    Column("Units", "units", "count", optional=2),
    Column("To come", "outstanding_units", "count", optional=1),
    Column("Cost", "cost", "money"),
]


def _supplier(line: StyleLine) -> str:
    return line.supplier or NO_SUPPLIER


def _sold_out(line: StyleLine) -> str:
    gone = sum(size.stock <= 0 for size in line.sizes)
    return "sold out" if gone == len(line.sizes) else f"{counted(gone, 'size')} out" if gone else ""


def _first_product(line: StyleLine) -> str:
    return line.sizes[0].product_id


class RestockPage(RestockTabs):
    SECTION = "restock"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("e", "quantity", "Quantity", tooltip="Change how many to buy"),
        Binding("b", "budget", "Budget", tooltip="Set a budget, and the days that an order must cover"),
        Binding("f", "choose('supplier')", "Supplier"),
        Binding("c", "create", "Create order", tooltip="Create a purchase order for this row's supplier"),
        Binding("m", "terms", "Terms", show=False, tooltip="Set a supplier's minimum, freight and order day"),
        *CALENDAR_KEYS,
    ]

    def __init__(self, opened: OpenShop | None) -> None:
        super().__init__(opened)
        self._query = PlanQuery()
        self._plan: Plan | None = None
        # By product id, where the merchant has overruled the plan.
        self._quantities: dict[str, float] = {}

    def body(self) -> ComposeResult:
        columns: list[Column[StyleLine]] = [
            Column("Supplier", _supplier),
            Column("Product", "style"),
            Column(
                "SKU", lambda line: f"{len(line.sizes)} sizes" if line.sku is None else line.sku, optional=6
            ),
            Column("Stock", "stock", "count", optional=1),
            Column("On order", "on_order", "count", optional=4),
            replace(runs_out(), instead=_sold_out),
            Column("Order by", "order_by", "day", optional=3),
            Column("At risk", "sales_at_risk", "money", optional=5),
            Column("Buy", "units", "count", instead=self._marked_quantity),
            Column("Cost", "cost", "money"),
        ]
        with TabbedContent():
            with TabPane("Buy list", id="plan"):
                yield Horizontal(
                    Choice(_ALL_SUPPLIERS, id="supplier"), Static(id="totals"), classes="toolbar"
                )
                yield Table("Buy list", columns, _first_product, id="buy-list")
                yield Static(id="reason", classes="paragraph")
            with TabPane("Purchase orders", id="purchases"):
                empty = "None yet. On the buy list, c makes one for a supplier."
                yield Table(
                    "Purchase orders", _ORDERS, lambda order: order.id, id="purchase-orders", empty=empty
                )
            yield from self.other_tabs()

    def reload(self) -> None:
        if self.view == "plan":
            query = self._query.model_copy(update={"show": "styles"})
            self.load("plan", partial(self.shop.plan_purchases, query), self._take_plan, self._no_plan)
        elif self.view == "purchases":
            table = self.table("purchase-orders")
            asking = partial(self.shop.purchase_orders, PurchaseQuery())
            self.load("orders", asking, lambda reply: table.show(reply.purchase_orders), table.say)
        else:
            self.reload_other_tab(self._query)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("quantity", "budget", "choose", "create", "terms"):
            return self.view == "plan"
        return super().check_action(action, parameters)

    def action_quantity(self) -> None:
        def keep(changed: dict[str, float | None]) -> None:
            self._quantities = {key: x for key, x in (self._quantities | changed).items() if x is not None}
            self._show_lines()

        if line := self.table("buy-list").row:
            self.open(planning.quantities_form(line, keep))

    def action_terms(self) -> None:
        self.open(planning.terms_form(self.shop, self._supplier_of(self.table("buy-list").row), self.tell))

    def action_budget(self) -> None:
        def keep(query: PlanQuery) -> None:
            self._query = query
            self._plan_again()

        fields = [
            AmountField("budget", "Budget", self._query.budget, "Empty for no limit"),
            WholeField("cover_days", "Cover days", self._query.cover_days, "Days until you next order"),
        ]
        about = "The money goes where it protects the most margin. Cover days are those until you next order."
        self.open(Form("Budget", fields, lambda **typed: checked(PlanQuery, typed), "Plan", keep, about))

    def action_create(self) -> None:
        if not (chosen := self.table("buy-list").row):
            return
        shop, supplier = self.shop, _supplier(chosen)
        lines = [line for line in self._lines() if _supplier(line) == supplier and line.units]
        if not lines:
            self.tell(f"There is nothing to buy from {supplier}.")
            return

        sizes = [size for line in lines for size in line.sizes]

        def create(expected_on: date | None, note: str | None) -> Purchased:
            wanted = [{"sku": size.product_id, "quantity": size.quantity} for size in sizes if size.quantity]
            given = {"supplier": chosen.supplier, "lines": wanted, "expected_on": expected_on, "note": note}
            return shop.create_purchase_order(checked(NewPurchase, given))

        def created(reply: Purchased) -> None:
            for size in sizes:
                self._quantities.pop(size.product_id, None)
            if reply.created and self._query.budget is not None:
                left = max(round(self._query.budget - (reply.purchase_order.cost or 0), 3), 0)
                self._query = self._query.model_copy(update={"budget": left})
            self._plan_again()
            self.open(PurchaseOrderPage(self.opened, reply.purchase_order.id, reply.notes))

        fields = [
            DayField("expected_on", "Due on", hint="YYYY-MM-DD. Empty: after the lead time"),
            Field("note", "Note", hint="For the supplier"),
        ]
        about = f"{self._in_words(lines)}. Tango records the order, and you send it."
        if self._plan and self._plan.out_of_date:
            about = f"{formats.plain(self._plan.notes[0])}\n\n{about}"
        self.open(
            Form(
                f"Order from {supplier}" if chosen.supplier else "Purchase order",
                fields,
                create,
                "Create",
                created,
                about,
            )
        )

    @on(Choice.Picked)
    def _narrowed(self) -> None:
        self._show_lines(from_top=True)

    @on(Table.Highlighted, "#buy-list")
    def _explain(self, event: Table.Highlighted) -> None:
        terms = (supplier := self._supplier_of(event.row)) and supplier.terms
        self.write("reason", buy_list.grid_and_reason(event.row) if event.row else "", f" {terms or ''}")

    @on(Table.Chosen)
    def _open(self, event: Table.Chosen) -> None:
        if isinstance(event.row, PurchaseOrder):
            self.open(PurchaseOrderPage(self.opened, event.row.id))
        elif isinstance(event.row, StyleLine):
            self.open(ProductPage(self.opened, max(event.row.sizes, key=lambda x: x.quantity).product_id))
        elif product := getattr(event.row, "product_id", None):
            self.open(ProductPage(self.opened, product))

    def _take_plan(self, plan: Plan) -> None:
        self._plan = plan
        names = (each.supplier or NO_SUPPLIER for each in plan.suppliers)
        self.query_one(Choice).offer(_ALL_SUPPLIERS | {name: name for name in names})
        self.table("buy-list").empty = nothing_to_buy(plan, self.standing.has_orders)
        self._show_lines()

    def _plan_again(self) -> None:
        """The lines in sight must not be ordered meanwhile."""
        self.forget("plan")
        self._no_plan("Planning…")
        self.reload()

    def _no_plan(self, message: str) -> None:
        self._plan = None
        self.write("totals", "")
        self.table("buy-list").say(message)

    def _lines(self) -> list[StyleLine]:
        return [
            with_quantities(line, self._quantities, self.currency) if self._is_changed(line) else line
            for line in (self._plan and self._plan.styles) or []
        ]

    def _supplier_of(self, line: StyleLine | None) -> SupplierTotals | None:
        suppliers = self._plan.suppliers if self._plan else []
        return next((each for each in suppliers if line and each.supplier == line.supplier), None)

    def _is_changed(self, line: StyleLine) -> bool:
        return any(size.product_id in self._quantities for size in line.sizes)

    def _show_lines(self, from_top: bool = False) -> None:
        if not self._plan:
            return
        lines = self._lines()
        shown = [line for line in lines if self.chosen("supplier") in (None, _supplier(line))]
        self.table("buy-list").show(shown, from_top)
        self.write("totals", (self._in_words(shown) if shown else "", "bold"))
        title = "Out of date: do not order from this" if self._plan.out_of_date else "Buy list"
        budget = self._plan.budget
        if budget is not None:
            over = (totals_of(lines, self.currency).cost or 0) - budget
            title += f", with {self.money(budget)} left to spend" + f": {self.money(round(over, 3))} over" * (
                over > 0
            )
        self.table("buy-list").retitle(title)

    def _in_words(self, lines: list[StyleLine]) -> str:
        totals = totals_of(lines, self.currency)
        text = f"{counted(totals.units, 'unit')} of {counted(totals.products_to_order, 'product')}"
        if not totals.cost:
            return text
        is_partial = any(x.quantity and x.unit_cost is None for line in lines for x in line.sizes)
        return f"{text} for {'over ' * is_partial}{formats.money(totals.cost, self.currency)}"

    def _marked_quantity(self, line: StyleLine) -> str:
        return f"*{quantity_text(line.units)}" if self._is_changed(line) else ""
