"""Whether someone is new to Tango. The tray and the dashboard share it, so that only one of them asks."""

import os

from tango_core.domain.errors import TangoError
from tango_core.shops import registry
from tango_core.shops.settings import DEMO, change_settings, read_settings

_SETTING = "welcomed"


def take_first_start() -> bool:
    """True once, and never for someone who has a shop or whose environment names one."""
    try:
        has_a_shop = registry.shop_names() != [DEMO] or os.environ.get("SHOP_DB_PATH", "").strip()
        if has_a_shop or (read_settings().model_extra or {}).get(_SETTING):
            return False
        change_settings(**{_SETTING: True})
    except TangoError:
        # Where it cannot be remembered, it would come at every start, and nothing could be imported.
        return False
    return True
