"""Every screen at both sizes. After a change that is meant, run with --snapshot-update and look at them."""

import pytest

from tango_desktop import activity
from tango_desktop.dashboard.app import Dashboard
from tests.calls import ask
from tests.core.checklist.shops import shop_with_gaps
from tests.core.workspace.steps import filtered, where
from tests.desktop.clients.scene import write
from tests.desktop.dashboard.pilot import LARGE, SMALL, Merchant, settle

# The section, and the keys to press there.
SCREENS = {
    "overview": "overview",
    "sales": "sales",
    "pivot": "sales b down down enter",
    "why": "sales right",
    "products": "products",
    "product": "products enter",
    "restock": "restock",
    "purchase_order": "restock right enter",
    "orders": "orders",
    "order": "orders enter",
    "customers": "customers",
    "connections": "connections",
    "data": "data",
    "views": "views",
    "profit": "profit",
    "profit_rows": "profit right",
    "best_customers": "customers right",
    "cohorts": "customers left left",
    "value": "customers left",
    "checklist": "data w",
}


@pytest.mark.parametrize("size", [SMALL, LARGE], ids=["80x24", "160x50"])
@pytest.mark.parametrize("screen", SCREENS)
def test_screen(screen, size, snap_compare):
    if screen == "purchase_order":
        ask("create_purchase_order", supplier="Voltwick Components")
    if screen == "views":
        low = filtered("products", where("stock", "less_than", 5))
        ask("filter_save", filter_id=low, name="Nearly gone", description="Check on Mondays")
    if screen == "checklist":
        shop_with_gaps()
    if screen == "connections":
        write("claude-desktop", "--read-only")
        activity.record("Claude Desktop", "sales_report", "demo", 0.02, "ok")

    section, *keys = SCREENS[screen].split()

    async def go_there(pilot):
        await settle(pilot)
        await Merchant(pilot).press(*keys)

    assert snap_compare(Dashboard(section=section), terminal_size=size, run_before=go_there)
