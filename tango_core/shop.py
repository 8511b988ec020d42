"""One shop, as every front end sees it. Each method is one transaction."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection

from tango_core.analytics import countries, rankings
from tango_core.analytics.schema import database_schema
from tango_core.catalog.drafts import draft_copy
from tango_core.catalog.listing import list_products, whole_catalogue
from tango_core.catalog.lookup import categories
from tango_core.catalog.stock import low_stock_alerts
from tango_core.changes import edits, imports, syncs
from tango_core.changes.models import Changed, ImportSummary, Reset, SyncSummary, Updated, UpdateQuery
from tango_core.changes.undo import journal, undo
from tango_core.changes.updates import update_products
from tango_core.customers.report import customer_report, lapsed_customers
from tango_core.domain.errors import NotAllowed
from tango_core.domain.records import Order, Product, ProductKind, Source
from tango_core.domain.syncing import Removed, SyncLog
from tango_core.exporting.writing import export_shop
from tango_core.fulfillment.escalating import create_escalation, list_escalations, resolve_escalation
from tango_core.fulfillment.flagged import list_flagged_orders
from tango_core.fulfillment.models import (
    Escalated,
    NewEscalation,
    NewThresholds,
    Resolution,
    Resolved,
    ShopThresholds,
)
from tango_core.fulfillment.one_order import fulfillment_status, order_story, payment_status
from tango_core.fulfillment.thresholds import set_thresholds, shop_thresholds
from tango_core.orders.browsing import browse_orders
from tango_core.orders.finding import find_orders
from tango_core.orders.models import Placement, PlacementQuery
from tango_core.orders.placement import place_order
from tango_core.planning.backtest import backtest
from tango_core.planning.demand_forecast import forecast_demand
from tango_core.planning.inventory import inventory_report
from tango_core.planning.models.purchases import NewDelivery, NewPurchase, Purchased, Received
from tango_core.planning.products import browse_products, product_outlook, product_summary
from tango_core.planning.purchasing.listing import list_purchase_orders
from tango_core.planning.purchasing.ordering import create_purchase_order
from tango_core.planning.purchasing.plan import plan_purchases
from tango_core.planning.purchasing.receiving import receive_purchase_order
from tango_core.planning.purchasing.stock_outs import moved_stock_outs
from tango_core.planning.restock import restock
from tango_core.sales.change import explain_change
from tango_core.sales.metrics import sales_metrics
from tango_core.sales.report import sales_report
from tango_core.sales.status import shop_status, standing
from tango_core.store import schema
from tango_core.store.database import LONG_WAIT_SECONDS, WAIT_SECONDS, Database
from tango_core.store.files import problems_in
from tango_core.store.journal import Begin, Change, ChangeKind, changing
from tango_core.store.links import Link, read_links
from tango_core.store.loader import Progress
from tango_core.store.memo import Memo
from tango_core.store.snapshot import Snapshot
from tango_core.storefront.browsing import check_availability, products_on_sale, search_products
from tango_core.storefront.models import PlacedOrder, ShopperOrder
from tango_core.storefront.ordering import place_shopper_order, refuse_a_real_shop
from tango_core.workspace.access import Access
from tango_core.workspace.dictionary.words import words_in

if TYPE_CHECKING:
    from tango_core.workspace.facade import Workspace

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")
# A backtest fits a forecast for every week that it replays, and an export writes every row.
_LONG_SECONDS = 3_600


def _question(
    answer: Callable[Concatenate[Snapshot, Arguments], Answer], seconds: float | None = None
) -> Callable[Concatenate["Shop", Arguments], Answer]:
    def ask(shop: "Shop", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        with shop._reading(seconds) as snapshot:
            worded: Any = [shop._worded(snapshot, each) for each in args]
            return answer(snapshot, *worded, **kwargs)

    return ask


class Shop:
    """Get one from `open_shop`. It holds no connection, so it can be kept and shared between threads."""

    def __init__(
        self,
        name: str,
        database: Database,
        actor: str,
        show_emails: bool = False,
        paged: bool = False,
        notes: Sequence[str] = (),
        access: Callable[[], Access] | None = None,
    ) -> None:
        """`notes` go into every reply. `access` opens the workspace."""
        self._access = access
        self._notes = notes
        self.name = name
        self._database = database
        self._actor = actor
        self._show_emails = show_emails
        self._paged = paged
        # Fitting takes seconds in a large shop, and one fit serves the buy list and every product.
        self._forecast = Memo()

    status = _question(shop_status)
    standing = _question(standing)
    products = _question(list_products)
    browse_products = _question(browse_products)
    product = _question(product_summary)
    product_outlook = _question(product_outlook)
    catalogue = _question(whole_catalogue)
    categories = _question(categories)
    low_stock_alerts = _question(low_stock_alerts)
    draft_copy = _question(draft_copy)
    restock = _question(restock)
    forecast_demand = _question(forecast_demand)
    backtest = _question(backtest, _LONG_SECONDS)
    plan_purchases = _question(plan_purchases)
    purchase_orders = _question(list_purchase_orders)
    find_orders = _question(find_orders)
    browse_orders = _question(browse_orders)
    order = _question(order_story)
    payment_status = _question(payment_status)
    fulfillment_status = _question(fulfillment_status)
    flagged_orders = _question(list_flagged_orders)
    escalations = _question(list_escalations)
    thresholds = _question(shop_thresholds)
    search_products = _question(search_products)
    products_on_sale = _question(products_on_sale)
    check_availability = _question(check_availability)
    sales_metrics = _question(sales_metrics)
    sales_report = _question(sales_report)
    explain_change = _question(explain_change)
    inventory_report = _question(inventory_report)
    customer_report = _question(customer_report)
    lapsed_customers = _question(lapsed_customers)
    revenue = _question(rankings.revenue)
    top_customers = _question(rankings.top_customers)
    top_products = _question(rankings.top_products)
    top_categories = _question(rankings.top_categories)
    top_countries = _question(countries.top_countries)
    customers_in_country = _question(countries.customers_in_country)
    database_schema = _question(database_schema)
    export = _question(export_shop, _LONG_SECONDS)
    journal = _question(journal)
    links = _question(lambda snapshot: [link for link in read_links(snapshot.connection) if link.active])
    held_from = _question(syncs.held_from, _LONG_SECONDS)
    # Changes with every write, and is cheap enough to poll.
    revision = _question(lambda snapshot: snapshot.revision)
    kind = _question(lambda snapshot: snapshot.kind)

    @property
    def path(self) -> Path | None:
        """None for a shop in memory or on a server."""
        return self._database.path

    @property
    def on_server(self) -> bool:
        return self._database.on_server

    @property
    def workspace(self) -> "Workspace":
        # Most processes never use it, and it loads a JSON Schema validator.
        from tango_core.workspace.facade import Workspace

        if self._access is None:
            raise NotAllowed("This shop has no workspace.")
        return Workspace(self._access(), self._reading, self._maybe_changing)

    def check(self) -> list[str]:
        """Reads the whole database and lists what is wrong with it."""
        return problems_in(self._database)

    def place_order(self, query: PlacementQuery) -> Placement:
        with self._reading() as snapshot:
            if snapshot.kind == "real":
                return place_order(snapshot, query, None, moved_stock_outs)
        with self._changing("order") as (snapshot, change):
            return place_order(snapshot, query, change)

    def place_shopper_order(self, query: ShopperOrder) -> PlacedOrder:
        with self._reading() as snapshot:
            refuse_a_real_shop(snapshot)
        with self._maybe_changing("order") as (snapshot, begin):
            return place_shopper_order(snapshot, begin, query)

    def create_escalation(self, query: NewEscalation) -> Escalated:
        with self._maybe_changing("escalation") as (snapshot, begin):
            return create_escalation(snapshot, begin, query)

    def resolve_escalation(self, query: Resolution) -> Resolved:
        with self._changing("escalation") as (snapshot, change):
            return resolve_escalation(snapshot, change, query)

    def set_thresholds(self, query: NewThresholds) -> ShopThresholds:
        with self._changing("edit") as (snapshot, change):
            return set_thresholds(snapshot, change, query)

    def reset(self) -> Reset:
        with self._changing("reset") as (snapshot, change):
            return edits.reset(snapshot, change)

    def set_kind(self, product: str, kind: ProductKind) -> Changed:
        with self._changing("edit") as (snapshot, change):
            edits.set_kind(snapshot, change, product, kind)
        return self._changed(change)

    def update_products(self, query: UpdateQuery) -> Updated:
        with self._changing("edit") as (snapshot, change):
            return update_products(snapshot, change, self._worded(snapshot, query))

    def create_purchase_order(self, query: NewPurchase) -> Purchased:
        with self._maybe_changing("purchase") as (snapshot, begin):
            return create_purchase_order(snapshot, begin, self._worded(snapshot, query))

    def receive_purchase_order(self, query: NewDelivery) -> Received:
        with self._maybe_changing("delivery") as (snapshot, begin):
            return receive_purchase_order(snapshot, begin, self._worded(snapshot, query))

    def undo(self, change_id: int | None = None, imports_unasked: bool = True) -> Changed:
        with self._changing("undo", LONG_WAIT_SECONDS) as (_, change):
            undo(change, change_id, imports_unasked)
        return self._changed(change)

    def load(
        self, sources: Sequence[Source], currency: str | None = None, progress: Progress | None = None
    ) -> ImportSummary:
        with self._database.writing(LONG_WAIT_SECONDS) as connection:
            if self._snapshot(connection).demo:
                raise NotAllowed(
                    f"'{self.name}' holds demo data. Import with `--shop NAME` into another shop."
                )
            with changing(connection, "import", self._actor) as change:
                imported = imports.run_import(change, sources, currency, progress)
            return imports.import_summary(self._snapshot(connection), sources, imported, currency)

    def add_link(self, link: Link, before_commit: Callable[[], object]) -> None:
        with self._changing("link", LONG_WAIT_SECONDS) as (snapshot, change):
            syncs.add_link(snapshot, change, link)
            before_commit()

    def remove_link(self, link: Link) -> None:
        with self._changing("link", LONG_WAIT_SECONDS) as (_, change):
            syncs.remove_link(change, link)

    def take_sync(
        self,
        before: Link,
        after: Link,
        currency: str,
        news: Iterable[Order | Product | Removed],
        log: SyncLog,
    ) -> SyncSummary:
        with self._maybe_changing("sync", LONG_WAIT_SECONDS) as (snapshot, begin):
            with begin() as change:
                synced = syncs.run_sync(change, before, after, currency, news)
            return syncs.sync_summary(self._snapshot(snapshot.connection), before, synced, log)

    def _worded(self, snapshot: Snapshot, query: Answer) -> Answer:
        """With the dictionary's meaning in place of each of its words."""
        return (
            self._access().in_shops_words(snapshot, query) if self._access and any(words_in(query)) else query
        )

    @contextmanager
    def _reading(self, seconds: float | None = None) -> Iterator[Snapshot]:
        with self._database.reading(seconds) as connection:
            yield self._snapshot(connection)

    def _snapshot(self, connection: Connection) -> Snapshot:
        # A newer Tango may have upgraded the shop since it was opened.
        schema.stored_version(connection)
        return Snapshot(connection, self.name, self._show_emails, self._paged, self._forecast, self._notes)

    @contextmanager
    def _changing(self, kind: ChangeKind, wait: float = WAIT_SECONDS) -> Iterator[tuple[Snapshot, Change]]:
        with self._maybe_changing(kind, wait) as (snapshot, begin), begin() as change:
            yield snapshot, change

    @contextmanager
    def _maybe_changing(
        self, kind: ChangeKind, wait: float = WAIT_SECONDS
    ) -> Iterator[tuple[Snapshot, Begin]]:
        with self._database.writing(wait) as connection:
            yield self._snapshot(connection), lambda: changing(connection, kind, self._actor)

    def _changed(self, change: Change) -> Changed:
        with self._reading() as snapshot:
            return Changed(**snapshot.header(), summary=change.summary, change_id=change.id)
