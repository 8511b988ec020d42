"""The catalogue: search as you type, sort and filter."""

from typing import Any, ClassVar, get_args

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Input

from tango_core.domain.replies import MAX_FILTER_LENGTH
from tango_core.planning.models.products import ProductFilter, ProductSearch, ProductSummary
from tango_desktop.dashboard.dialogs.edits import product_form, simulation_form
from tango_desktop.dashboard.rows import Rows, Window
from tango_desktop.dashboard.screens.page import Page
from tango_desktop.dashboard.screens.product import ProductPage
from tango_desktop.dashboard.widgets.choice import Choice
from tango_desktop.dashboard.widgets.table import Table
from tango_desktop.display.columns import Column
from tango_desktop.display.formats import words

_ALL_CATEGORIES = {"": "All categories"}


class ProductsPage(Page):
    SECTION = "products"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "search", "Search", key_display="/"),
        Binding("f", "choose('only')", "Filter"),
        Binding("c", "choose('category')", "Category"),
        Binding("e", "edit", "Edit", tooltip="Edit stock, cost, supplier and lead time"),
        Binding("o", "simulate", "Simulate", tooltip="Simulate an order of this product"),
    ]

    def body(self) -> ComposeResult:
        columns: list[Column[ProductSummary]] = [
            Column("Product", "name", sort="name", tone=lambda row: "muted" if row.remark else ""),
            Column("Remark", "remark", "words", optional=4),
            Column("SKU", "sku", optional=3, sort="sku"),
            Column("Category", "category", optional=5, sort="category"),
            Column("Supplier", "supplier", optional=6, sort="supplier"),
            Column("Price", "price", "money", 2, "price", instead=self._last_sold),
            Column("Cost", "cost", "money", 4, "cost"),
            Column(
                "Stock",
                "stock",
                "count",
                0,
                "stock",
                lambda row: "bad" if row.is_low else "muted" if row.stock is None else "",
            ),
            Column("Sold 30d", "units", "count", 1, "units"),
            Column("Sales 30d", "net_sales", "money", 0, "net_sales"),
        ]
        with Horizontal(classes="toolbar"):
            yield Input(placeholder="/ Search", max_length=MAX_FILTER_LENGTH, compact=True, id="search")
            yield Choice(
                {"": "All products"} | {name: words(name) for name in get_args(ProductFilter)}, id="only"
            )
            yield Choice(_ALL_CATEGORIES, id="category")
        yield Table("Products", columns, lambda row: row.id, id="products")

    def reload(self) -> None:
        self._search()
        choice = self.query_one("#category", Choice)
        self.load(
            "categories",
            self.shop.categories,
            lambda names: choice.offer(
                _ALL_CATEGORIES | {name: name for name in names if len(name) <= MAX_FILTER_LENGTH}
            ),
        )

    def action_search(self) -> None:
        self.set_focus(self.query_one(Input))

    def action_edit(self) -> None:
        if product := self.table("products").row:
            self.open(product_form(self.shop, product, self.tell))

    def action_simulate(self) -> None:
        self.open(simulation_form(self.shop, self.table("products").row, self.app.push_screen))

    @on(Input.Changed)
    @on(Choice.Picked)
    def _narrowed(self) -> None:
        self._search(from_top=True)

    @on(Table.Chosen)
    def _open(self, event: Table.Chosen) -> None:
        self.open(ProductPage(self.opened, event.row.id))

    def _search(self, from_top: bool = False) -> None:
        shop, table = self.shop, self.table("products")
        filters = {
            "search": self.query_one(Input).value,
            "only": self.chosen("only"),
            "category": self.chosen("category"),
        }

        def source(window: Window) -> Rows[ProductSummary]:
            sort: Any = window.sort and window.sort.sort
            query = ProductSearch(**filters, sort_by=sort, descending=window.descending, limit=window.size)
            found = shop.browse_products(query.starting_at(window.start))
            return Rows(found.products, found.total_matches, found.notes)

        nothing = "No products yet. Import a products, inventory or orders export on the Data screen."
        table.empty = "No product matches." if any(filters.values()) else nothing
        table.browse(source, from_top)

    def _last_sold(self, row: ProductSummary) -> str:
        return f"last sold {self.money(row.price)}" if row.price_is_last_sold else ""
