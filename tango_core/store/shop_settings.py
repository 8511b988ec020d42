"""A shop's own settings. The latest value that was not undone holds."""

from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, insert, select

from tango_core.domain.cost_rules import CostRule
from tango_core.domain.plan_settings import Event, Stakes
from tango_core.domain.rates import GivenRate, Rates
from tango_core.store.tables import shop_settings, stands

if TYPE_CHECKING:
    from tango_core.store.journal import Change

RATES, COST_RULES = "rates", "cost_rules"
# The number of the last event is kept, so that a removed one's is not used again.
STAKES, PLAN_EVENTS, LAST_EVENT = "stakes", "plan_events", "last_plan_event"
# What was said about files, and the mappings of columns that one import changed.
ANSWERS, MAPPED = "file_answers", "mapped"


def read_setting(connection: Connection, name: str) -> Any:
    values = select(shop_settings.c.value).where(shop_settings.c.name == name, stands(shop_settings))
    return connection.scalar(values.order_by(shop_settings.c.id.desc()).limit(1))


def setting_of(connection: Connection, name: str, change_id: int) -> Any:
    """What that change wrote, even if it is undone."""
    of_it = (shop_settings.c.name == name) & (shop_settings.c.change_id == change_id)
    return connection.scalar(select(shop_settings.c.value).where(of_it))


def given_rates(connection: Connection) -> list[GivenRate]:
    return [GivenRate(*each) for each in read_setting(connection, RATES) or ()]


def cost_rules(connection: Connection) -> list[CostRule]:
    return [CostRule(*each) for each in read_setting(connection, COST_RULES) or ()]


def plan_stakes(connection: Connection) -> Stakes:
    return Stakes(*read_setting(connection, STAKES) or ())


def plan_events(connection: Connection) -> list[Event]:
    events = (Event(*each) for each in read_setting(connection, PLAN_EVENTS) or ())
    return [
        each._replace(products=tuple((key, sku, name) for key, sku, name in each.products)) for each in events
    ]


def read_rates(connection: Connection, currency: str) -> Rates:
    return Rates(currency, given_rates(connection))


def remember_setting(change: "Change", name: str, value: Any) -> None:
    """As a part of a larger change."""
    change.connection.execute(insert(shop_settings), {"name": name, "value": value, "change_id": change.id})


def write_setting(change: "Change", name: str, value: Any) -> None:
    remember_setting(change, name, value)
    change.subjects.add(f"setting {name}")
    change.affects_products = False
