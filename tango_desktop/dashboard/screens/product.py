"""One product: its facts, what it has sold, what it will sell, and when it runs out."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Static

from tango_core.domain.periods import ONE_DAY
from tango_core.domain.quantities import quantity_text
from tango_core.domain.text import counted
from tango_core.planning.models.products import OneProduct, ProductOutlook, ProductSummary
from tango_desktop.dashboard.active_shop import OpenShop
from tango_desktop.dashboard.dialogs.edits import product_form, simulation_form
from tango_desktop.dashboard.screens.page import BACK, Page
from tango_desktop.dashboard.widgets.card import Card
from tango_desktop.dashboard.widgets.chart import Chart, Series
from tango_desktop.display import formats

_CARDS = {"stock": "Stock", "runs-out": "Runs out", "sold": "Sold, 30d", "price": "Price"}
# A line for stock that far exceeds demand would flatten the band.
_STOCK_IN_SIGHT = 2


class ProductPage(Page):
    SECTION = "products"
    BINDINGS: ClassVar[list[BindingType]] = [
        BACK,
        Binding("e", "edit", "Edit", tooltip="Edit stock, cost, supplier and lead time"),
        Binding("o", "simulate", "Simulate", tooltip="Simulate an order of this product"),
    ]

    def __init__(self, opened: OpenShop | None, key: str) -> None:
        super().__init__(opened)
        self._key = key
        self._product: ProductSummary | None = None

    def body(self) -> ComposeResult:
        yield Static(id="title", classes="line")
        yield Static(id="facts", classes="line")
        yield Horizontal(*(Card(title, id=name) for name, title in _CARDS.items()), classes="cards")
        yield Static(id="reason", classes="paragraph")
        yield Horizontal(Chart("Units sold by week", id="history"), Chart("Forecast", id="forecast"))

    def reload(self) -> None:
        self.load(
            "facts", partial(self.shop.product, self._key), self._show_facts, partial(self.write, "title")
        )
        self.load(
            "outlook", partial(self.shop.product_outlook, self._key), self._show_outlook, self._no_outlook
        )

    def action_edit(self) -> None:
        if self._product:
            self.open(product_form(self.shop, self._product, self.tell))

    def action_simulate(self) -> None:
        self.open(simulation_form(self.shop, self._product, self.app.push_screen))

    def _show_facts(self, reply: OneProduct) -> None:
        self._product = product = reply.product
        lead = product.lead_time_days
        facts = [
            product.sku,
            product.category,
            product.supplier and f"from {product.supplier}",
            "no lead time set" if lead is None else f"{counted(lead, 'day')} to deliver",
            product.remark,
        ]
        self.write("title", (formats.plain(product.name), "bold"))
        self.write("facts", (formats.plain(" · ".join(filter(None, facts))), "dim"))
        if product.stock is None:
            self._card("stock").show("Unknown", "e enters a count")
        else:
            dated = "last count" if product.moved_since_count else "on"
            self._card("stock").show(
                quantity_text(product.stock), f"{dated} {formats.day(product.stock_as_of)}"
            )
        self._card("sold").show(quantity_text(product.units), self.money(product.net_sales))
        cost = "cost unknown" if product.cost is None else f"cost {self.money(product.cost)}"
        source = "as last sold" if product.price_is_last_sold else ""
        self._card("price").show(self.money(product.price), cost, footnote=source)

    def _show_outlook(self, outlook: ProductOutlook) -> None:
        if outlook.stock is None:
            self._card("runs-out").show(formats.UNKNOWN, "not planned")
        else:
            when = formats.day(outlook.runs_out_on) if outlook.runs_out_on else "Not in a year"
            step = (
                f"buy {quantity_text(outlook.quantity)}"
                if outlook.quantity
                else f"{quantity_text(outlook.on_order)} on order" * bool(outlook.on_order)
            )
            self._card("runs-out").show("Sold out" if outlook.stock <= 0 else when, step)
        self.write(
            "reason", outlook.reason or "Only goods on sale whose stock is known get a stock-out date."
        )
        outlook.notes += outlook.method
        if len(outlook.history) > 1:
            labels = [formats.day(week.start, year=False) for week in outlook.history]
            sold = Series("", [week.units for week in outlook.history], shape="bars")
            self.query_one("#history", Chart).draw("Units sold by week", labels, [sold])
        else:
            self.query_one("#history", Chart).say("Two weeks of sales would fill this.")
        self._draw_forecast(outlook)

    def _draw_forecast(self, outlook: ProductOutlook) -> None:
        chart, points = self.query_one("#forecast", Chart), outlook.demand
        if not points:
            chart.say("It has no recent sales to forecast from.")
            return
        days = [points[0].day - 7 * ONE_DAY, *(point.day for point in points)]
        series = [
            Series("", [0, *(point.low for point in points)], "secondary"),
            Series("90% band", [0, *(point.high for point in points)], "secondary"),
            Series("mean", [0, *(point.expected for point in points)]),
        ]
        if outlook.stock and 0 < outlook.stock <= _STOCK_IN_SIGHT * points[-1].high:
            series.append(Series("stock", [outlook.stock] * len(days), "error"))
        chart.draw("Forecast demand, added up", [formats.day(day, year=False) for day in days], series)

    def _no_outlook(self, message: str) -> None:
        self._card("runs-out").show(formats.UNKNOWN)
        for chart in self.query(Chart):
            chart.say(message)

    def _card(self, name: str) -> Card:
        return self.query_one(f"#{name}", Card)
