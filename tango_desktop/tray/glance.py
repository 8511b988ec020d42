"""What the tray shows, read through the same questions as everywhere else."""

import time
from collections.abc import Hashable
from dataclasses import dataclass, replace
from datetime import date

import tango_core
from tango_core import ShopBusy, TangoError
from tango_core.catalog.models import MAX_THRESHOLD, AlertQuery
from tango_core.domain.money import money_text
from tango_core.domain.text import counted
from tango_core.fulfillment.models import FlaggedQuery
from tango_core.sales.models import SalesMetrics, SalesMetricsQuery
from tango_core.shops import locations, registry, servers
from tango_core.shops.attempts import sync_folder
from tango_desktop import activity
from tango_desktop.clients import ClientState, client_states
from tango_desktop.file_changes import Watched, activity_stamp, clients_stamp, file_stamp
from tango_desktop.tray.login import starts_at_login
from tango_desktop.tray.message import Message
from tango_desktop.tray.morning import briefs_each_morning
from tango_desktop.tray.syncs import SyncGlance, sync_glance, with_progress
from tango_desktop.tray.watched.choice import chosen_watch
from tango_desktop.tray.watched.record import Question, Watch, read_record, record_file

ACTOR = "tray"
CLAUDE = "claude-desktop"
# Long enough for a client, or `tango disconnect`, to finish saving.
SETTLE_SECONDS = 0.5


@dataclass(frozen=True)
class LowProduct:
    id: str
    name: str
    stock: float


@dataclass(frozen=True)
class StuckOrder:
    id: str
    cause: str
    escalated: bool


@dataclass(frozen=True)
class ShopGlance:
    name: str = ""
    is_sandbox: bool = False
    sales: str = ""
    stock_is_known: bool = False
    low: tuple[LowProduct, ...] = ()
    # The ids of the goods on sale whose stock is known, low or not.
    counted: frozenset[str] = frozenset()
    stuck_is_known: bool = False
    stuck: tuple[StuckOrder, ...] = ()
    syncs: tuple[SyncGlance, ...] = ()
    problem: str = ""


@dataclass(frozen=True)
class FolderGlance:
    watch: Watch | None
    problem: Message | None
    latest: Message | None
    has_news: bool
    questions: tuple[Question, ...]


@dataclass(frozen=True)
class Glance:
    folder: FolderGlance
    shop: ShopGlance
    shop_names: list[str]
    clients: list[ClientState]
    last_call: activity.Call | None
    starts_at_login: bool
    briefs_each_morning: bool

    @property
    def claude(self) -> ClientState:
        return next(client for client in self.clients if client.name == CLAUDE)


class Lookout:
    def __init__(self) -> None:
        self._record = Watched(read_record, lambda: file_stamp(record_file()))
        self._shop = Watched(_read_shop, _shop_stamp)
        self._clients = Watched(_read_clients, clients_stamp)
        self._last_call = Watched(lambda: next(iter(activity.recent(1)), None), activity_stamp)

    def glance(self) -> Glance:
        # Before the shop, so that an import and what it made low are told in one notification.
        watch, record = chosen_watch(), self._record.current()
        problem = record.problem if watch else None
        questions = tuple(each for each in record.questions if watch == record.watch and each.is_asked)
        shop = self._shop.current()
        return Glance(
            folder=FolderGlance(watch, problem, record.latest, bool(record.untold), questions),
            shop=replace(shop, syncs=with_progress(shop.name, shop.syncs)),
            shop_names=registry.shop_names(),
            clients=self._clients.current(),
            last_call=self._last_call.current(),
            starts_at_login=starts_at_login(),
            briefs_each_morning=briefs_each_morning(),
        )


def _read_shop() -> ShopGlance:
    try:
        shop = tango_core.open_shop(read_only=True, actor=ACTOR)
        alerts = shop.low_stock_alerts(AlertQuery())
        with_stock = shop.low_stock_alerts(AlertQuery(threshold=MAX_THRESHOLD)).alerts
        flagged = shop.flagged_orders(FlaggedQuery())
        return ShopGlance(
            name=shop.name,
            is_sandbox=shop.kind() == "sandbox",
            sales=_latest_sales(shop.sales_metrics(SalesMetricsQuery())),
            stock_is_known=alerts.stock_as_of is not None,
            low=tuple(LowProduct(a.product_id, a.product_name, a.current_stock) for a in alerts.alerts),
            counted=frozenset(each.product_id for each in with_stock),
            stuck_is_known=flagged.can_tell,
            stuck=tuple(StuckOrder(each.order_id, each.cause, each.escalated) for each in flagged.orders),
            syncs=tuple(sync_glance(shop.name, link) for link in shop.standing().links),
        )
    except ShopBusy:
        raise
    except TangoError as error:
        return ShopGlance(problem=str(error))


def _latest_sales(metrics: SalesMetrics) -> str:
    """Dated, because an export's last week may be long past."""
    week = metrics.trend.recent
    if week.end is None:
        return "No orders yet"
    sales, orders = money_text(week.revenue, metrics.currency), counted(week.orders, "order")
    return f"Net sales {sales}, {orders}, 7 days to {week.end.day} {week.end:%b %Y}"


def _shop_stamp() -> Hashable:
    try:
        name = registry.active_shop_name()
        revision = tango_core.open_shop(name, read_only=True).revision() if servers.address_of(name) else None
    except TangoError as error:
        return str(error)
    database = locations.shop_file(name)
    files = [database, database.with_name(f"{database.name}-wal"), *sync_folder(name).glob("sync-*.json")]
    return name, date.today(), revision, frozenset(map(file_stamp, files))


def _read_clients() -> list[ClientState]:
    states = client_states()
    if any(state.needs_attention for state in states):
        time.sleep(SETTLE_SECONDS)
        return client_states()
    return states
