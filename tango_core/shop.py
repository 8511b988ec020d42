"""One shop, as every front end sees it. Each method is one transaction."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection

from tango_core.analytics import countries, rankings
from tango_core.analytics.schema import database_schema
from tango_core.briefing.briefing import briefing
from tango_core.catalog.drafts import draft_copy
from tango_core.catalog.likely_pairs import likely_pairs
from tango_core.catalog.lookup import categories
from tango_core.catalog.product_list import list_products, whole_catalogue
from tango_core.catalog.stock import low_stock_alerts
from tango_core.changes import edits, imports, syncs
from tango_core.changes.cost_rules import list_rules, set_costs
from tango_core.changes.models import Changed, ImportSummary, Reset, SyncSummary, Updated, UpdateQuery
from tango_core.changes.undo import journal, undo
from tango_core.changes.updates import update_products
from tango_core.checklist.missing import checklist
from tango_core.customers.report import customer_report, lapsed_customers
from tango_core.domain.advice import option
from tango_core.domain.errors import NotAllowed
from tango_core.domain.import_questions import which_shop
from tango_core.domain.links import Fact, SyncLog
from tango_core.domain.records import ProductKind, Source
from tango_core.exports.files import export_shop
from tango_core.fulfillment.escalations import create_escalation, list_escalations, resolve_escalation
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
from tango_core.orders.models import Placement, PlacementQuery
from tango_core.orders.order_list import browse_orders
from tango_core.orders.placement import place_order
from tango_core.orders.search import find_orders
from tango_core.planning.backtest import backtest
from tango_core.planning.demand_forecast import forecast_demand
from tango_core.planning.inventory import inventory_report
from tango_core.planning.models.purchases import NewDelivery, NewPurchase, Purchased, Received
from tango_core.planning.models.settings import PlanSettings, PlanSettingsQuery
from tango_core.planning.products import browse_products, product_outlook, product_summary
from tango_core.planning.purchases.deliveries import receive_purchase_order
from tango_core.planning.purchases.new_order import create_purchase_order
from tango_core.planning.purchases.order_list import list_purchase_orders
from tango_core.planning.purchases.plan import plan_purchases
from tango_core.planning.purchases.pricing import price_buy_list
from tango_core.planning.purchases.stock_outs import moved_stock_outs
from tango_core.planning.restock import restock
from tango_core.planning.settings import plan_settings, set_planning
from tango_core.profit.change import explain_change
from tango_core.profit.models import Rules, RulesQuery
from tango_core.profit.report import profit_report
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
from tango_core.store.shop_settings import MAPPED, setting_of
from tango_core.store.snapshot import Snapshot
from tango_core.storefront.checkout import place_shopper_order, refuse_a_real_shop
from tango_core.storefront.models import PlacedOrder, ShopperOrder
from tango_core.storefront.offers import check_availability, products_on_sale, search_products
from tango_core.suggestions.first_questions import first_questions
from tango_core.workspace.access import Access
from tango_core.workspace.dictionary.words import words_in

if TYPE_CHECKING:
    from tango_core.workspace.facade import Workspace

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")
# A backtest fits a forecast for every week that it replays, and an export writes every row.
_LONG_SECONDS = 3_600


def _question(
    answer: Callable[Concatenate[Snapshot, Arguments], Answer], doc: str, seconds: float | None = None
) -> Callable[Concatenate["Shop", Arguments], Answer]:
    def ask(shop: "Shop", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        with shop._reading(seconds) as snapshot:
            worded: Any = [shop._worded(snapshot, each) for each in args]
            return answer(snapshot, *worded, **kwargs)

    ask.__doc__ = doc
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
        unmap: Callable[[Any], None] | None = None,
    ) -> None:
        """`notes` go into every reply. `access` opens the workspace.

        `unmap` takes back an undone import's mappings of columns, which are kept outside the shop.
        """
        self._access, self._unmap = access, unmap
        self._notes = notes
        self.name = name
        self._database = database
        self._actor = actor
        self._show_emails = show_emails
        self._paged = paged
        # Fitting takes seconds in a large shop, and one fit serves the buy list and every product.
        self._forecast = Memo()

    status = _question(shop_status, "What the shop holds, how fresh it is and what is missing.")
    briefing = _question(briefing, "The few things that matter this morning, by the money at stake.")
    standing = _question(standing, "The shop's kind, dates and links, cheap enough to poll.")
    first_questions = _question(first_questions, "Three questions that the shop's data can answer.")
    products = _question(list_products, "A page of the products that match.")
    browse_products = _question(browse_products, "Products with their stock and recent sales, sorted.")
    product = _question(product_summary, "One product with its stock and recent sales.")
    product_outlook = _question(product_outlook, "One product's forecast and what to buy of it.")
    catalogue = _question(whole_catalogue, "Every product in the catalogue.")
    likely_pairs = _question(likely_pairs, "Products that may be one, sold in two places under two SKUs.")
    categories = _question(categories, "The names of the categories.")
    low_stock_alerts = _question(low_stock_alerts, "Goods on sale that are low, the most urgent first.")
    draft_copy = _question(draft_copy, "A product page drafted from the product's own facts.")
    restock = _question(restock, "What to restock, in the fields of Project Tango's predictor.")
    forecast_demand = _question(forecast_demand, "The forecast for every product, or explained for one.")
    backtest = _question(backtest, "Forecasts from past days against what went on to sell.", _LONG_SECONDS)
    plan_purchases = _question(plan_purchases, "The buy list: every product at risk, by supplier.")
    plan_settings = _question(
        plan_settings, "The holding cost, promotions and closures that plans allow for."
    )
    price_buy_list = _question(price_buy_list, "What a buy list costs with other quantities.")
    purchase_orders = _question(list_purchase_orders, "The purchase orders that match.")
    find_orders = _question(find_orders, "The orders that match, newest first.")
    browse_orders = _question(browse_orders, "Any stretch of the orders that match, for a table.")
    order = _question(order_story, "One order's story, with its diagnosis.")
    payment_status = _question(payment_status, "Where one order's payment stands.")
    fulfillment_status = _question(fulfillment_status, "How far one order has got towards delivery.")
    flagged_orders = _question(list_flagged_orders, "The orders that need someone.")
    escalations = _question(list_escalations, "The escalations: open ones first, then the newest.")
    thresholds = _question(shop_thresholds, "How long each stage of an order may take.")
    search_products = _question(search_products, "The products on sale that match a shopper's search.")
    products_on_sale = _question(products_on_sale, "The products on sale, as a shopper sees them.")
    check_availability = _question(check_availability, "Whether a shopper can buy a product.")
    sales_metrics = _question(sales_metrics, "Totals, best sellers, fulfilment and trend in one overview.")
    sales_report = _question(sales_report, "Sales for any period, filtered, grouped and compared.")
    profit_report = _question(profit_report, "Profit after each kind of cost, and how much of each is known.")
    checklist = _question(checklist, "The costs, counts and lead times that are missing, the largest first.")
    cost_rules = _question(list_rules, "The rules for costs that no file gives.")
    explain_change = _question(explain_change, "A change in net sales or profit, in parts that add up to it.")
    inventory_report = _question(inventory_report, "What the stock is worth and how fast it moves.")
    customer_report = _question(customer_report, "New, returning and lapsed customers, cohorts and baskets.")
    lapsed_customers = _question(lapsed_customers, "Any stretch of the list of lapsed customers.")
    revenue = _question(rankings.revenue, "A period's revenue.")
    top_customers = _question(rankings.top_customers, "The customers who spent most.")
    top_products = _question(rankings.top_products, "The best sellers.")
    top_categories = _question(rankings.top_categories, "The categories that sold most.")
    top_countries = _question(countries.top_countries, "The countries with the most customers.")
    customers_in_country = _question(countries.customers_in_country, "The customers in one country.")
    database_schema = _question(database_schema, "The tables that hold the shop's own facts.")
    export = _question(export_shop, "Writes a new workbook or folder, and says what it holds.", _LONG_SECONDS)
    journal = _question(journal, "The changes so far, and which can be undone.")
    links = _question(
        lambda snapshot: [link for link in read_links(snapshot.connection) if link.active],
        "The platforms that the shop is linked to.",
    )
    held_from = _question(syncs.held_from, "What the shop already holds from a platform.", _LONG_SECONDS)
    revision = _question(lambda snapshot: snapshot.revision, "A number that changes with every write.")
    kind = _question(lambda snapshot: snapshot.kind, "Whether the shop is real or a sandbox.")

    @property
    def path(self) -> Path | None:
        """The shop's file, or None for a shop in memory or on a server."""
        return self._database.path

    @property
    def on_server(self) -> bool:
        """Whether the shop is kept in PostgreSQL."""
        return self._database.on_server

    @property
    def workspace(self) -> "Workspace":
        """The shop's filters, drafts, forms, logs and dictionary."""
        # Most processes never use it, and it loads a JSON Schema validator.
        from tango_core.workspace.facade import Workspace

        if self._access is None:
            raise NotAllowed("This shop has no workspace.")
        return Workspace(self._access(), self._reading, self._maybe_changing)

    def check(self) -> list[str]:
        """Reads the whole database and lists what is wrong with it."""
        return problems_in(self._database)

    def place_order(self, query: PlacementQuery) -> Placement:
        """The order as placed in a sandbox. In a real shop, only what it would do."""
        with self._reading() as snapshot:
            if snapshot.kind == "real":
                return place_order(snapshot, query, None, moved_stock_outs)
        with self._changing("order") as (snapshot, change):
            return place_order(snapshot, query, change)

    def place_shopper_order(self, query: ShopperOrder) -> PlacedOrder:
        """A shopper's simulated order, placed. A real shop refuses."""
        with self._reading() as snapshot:
            refuse_a_real_shop(snapshot)
        with self._maybe_changing("order") as (snapshot, begin):
            return place_shopper_order(snapshot, begin, query)

    def create_escalation(self, query: NewEscalation) -> Escalated:
        """The order's open escalation, made if it has none."""
        with self._maybe_changing("escalation") as (snapshot, begin):
            return create_escalation(snapshot, begin, query)

    def resolve_escalation(self, query: Resolution) -> Resolved:
        """The escalation, now closed."""
        with self._changing("escalation") as (snapshot, change):
            return resolve_escalation(snapshot, change, query)

    def set_thresholds(self, query: NewThresholds) -> ShopThresholds:
        """The thresholds as they now stand."""
        with self._changing("edit") as (snapshot, change):
            return set_thresholds(snapshot, change, query)

    def reset(self) -> Reset:
        """Removes a sandbox's simulated orders, and says how many."""
        with self._changing("reset") as (snapshot, change):
            return edits.reset(snapshot, change)

    def set_kind(self, product: str, kind: ProductKind) -> Changed:
        """Says whether a product is goods, postage or the like, and returns the change."""
        with self._changing("edit") as (snapshot, change):
            edits.set_kind(snapshot, change, product, kind)
        return self._changed(change)

    def merge_products(self, kept: str, other: str) -> Changed:
        """Makes `other` a part of `kept`, for good and through later imports, and returns the change."""
        with self._changing("edit") as (snapshot, change):
            edits.merge_products(snapshot, change, kept, other)
        return self._changed(change)

    def give_rate(self, currency: str, rate: float, since: date | None = None) -> Changed:
        """Says what one `currency` is worth, for orders that have no other rate, and returns the change."""
        with self._changing("edit", LONG_WAIT_SECONDS) as (snapshot, change):
            edits.give_rate(snapshot, change, currency, rate, since)
        return self._changed(change)

    def set_costs(self, query: RulesQuery) -> Rules:
        """Sets and removes rules for costs, and lists those that then stand."""
        with self._maybe_changing("edit", LONG_WAIT_SECONDS) as (snapshot, begin):
            return set_costs(snapshot, begin, query)

    def set_planning(self, query: PlanSettingsQuery) -> PlanSettings:
        """Sets the holding cost, enters or removes a promotion or closure, and lists what then stands."""
        with self._maybe_changing("edit") as (snapshot, begin):
            return set_planning(snapshot, begin, query)

    def update_products(self, query: UpdateQuery) -> Updated:
        """Applies the merchant's edits, and says what changed."""
        with self._changing("edit") as (snapshot, change):
            return update_products(snapshot, change, self._worded(snapshot, query))

    def create_purchase_order(self, query: NewPurchase) -> Purchased:
        """A purchase order made from given lines or from the buy list."""
        with self._maybe_changing("purchase") as (snapshot, begin):
            return create_purchase_order(snapshot, begin, self._worded(snapshot, query))

    def receive_purchase_order(self, query: NewDelivery) -> Received:
        """Records a delivery, once, and says what arrived."""
        with self._maybe_changing("delivery") as (snapshot, begin):
            return receive_purchase_order(snapshot, begin, self._worded(snapshot, query))

    def undo(self, change_id: int | None = None, imports_unasked: bool = True) -> Changed:
        """Takes back the given change or the latest, and says which it was."""
        with self._changing("undo", LONG_WAIT_SECONDS) as (_, change):
            mapped = setting_of(change.connection, MAPPED, undo(change, change_id, imports_unasked))
        if mapped and self._unmap:
            self._unmap(mapped)
        return self._changed(change)

    def load(
        self,
        sources: Sequence[Source],
        currency: str | None = None,
        progress: Progress | None = None,
        remember: Callable[[Change], None] | None = None,
    ) -> ImportSummary:
        """Imports the sources as one change, which `remember` may add to, and sums up what came in."""
        with self._database.writing(LONG_WAIT_SECONDS) as connection:
            if self._snapshot(connection).demo:
                cause = f"'{self.name}' holds demo data."
                raise NotAllowed(
                    f"{cause} Import with {option('shop', 'NAME')} into another shop.", [which_shop(cause)]
                )
            with changing(connection, "import", self._actor) as change:
                imported = imports.run_import(change, sources, currency, progress)
                if remember:
                    remember(change)
            return imports.import_summary(self._snapshot(connection), sources, imported, currency)

    def add_link(self, link: Link, before_commit: Callable[[], object]) -> None:
        """Links a platform. If `before_commit` raises, the link is not kept."""
        with self._changing("link", LONG_WAIT_SECONDS) as (snapshot, change):
            syncs.add_link(snapshot, change, link)
            before_commit()

    def remove_link(self, link: Link) -> None:
        """Unlinks a platform. What was synced stays."""
        with self._changing("link", LONG_WAIT_SECONDS) as (_, change):
            syncs.remove_link(change, link)

    def take_sync(
        self,
        before: Link,
        after: Link,
        currency: str,
        news: Iterable[Fact],
        log: SyncLog,
    ) -> SyncSummary:
        """Stores a platform's news as one change, and sums it up."""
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
