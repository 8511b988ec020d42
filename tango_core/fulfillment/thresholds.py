"""How long each stage may take in this shop."""

from tango_core.fulfillment.clock import WEEKDAYS
from tango_core.fulfillment.models import NewThresholds, ShopThresholds, Thresholds
from tango_core.store.journal import Change
from tango_core.store.shop_settings import read_setting, write_setting
from tango_core.store.snapshot import Snapshot

_SETTING = "thresholds"


def thresholds_of(snapshot: Snapshot) -> Thresholds:
    return Thresholds.model_validate(read_setting(snapshot.connection, _SETTING) or {})


def shop_thresholds(snapshot: Snapshot) -> ShopThresholds:
    return ShopThresholds(**snapshot.header(), thresholds=thresholds_of(snapshot))


def set_thresholds(snapshot: Snapshot, change: Change, query: NewThresholds) -> ShopThresholds:
    given = query.model_dump(exclude_none=True)
    if query.working_days:
        days = [day for day in WEEKDAYS if day in query.working_days]
        given["working_days"] = None if len(days) == len(WEEKDAYS) else days
    write_setting(change, _SETTING, (read_setting(snapshot.connection, _SETTING) or {}) | given)
    change.summary = f"Set {', '.join(given).replace('_', ' ')}"
    return shop_thresholds(snapshot)
