"""Both engines give the same reply from every reading tool, on real shops."""

import pytest

import tango_core
from tango_core import TangoError
from tango_core.shops.removal import remove_shop
from tango_core.shops.shop_list import add_shop, copy_shop
from tango_desktop.server.toolsets import tools_in
from tests.calls import ask
from tests.desktop.server.real_shops import FILES, ON_REAL_SHOPS
from tests.examples import EXAMPLE_CALLS, SHOP_TOOLSETS

pytestmark = ON_REAL_SHOPS
PAGED_BY_SQL = ("find_orders", "list_all_products", "get_customers_by_country")
GROUPINGS = (
    "day",
    "month",
    "product",
    "category",
    "vendor",
    "country",
    "customer",
    "channel",
    "discount_code",
)


def calls_for(shop):
    status = ask("get_shop_status", shop)
    sold = ask("get_top_selling_products", shop)["data"][0]
    [newest] = ask("find_orders", shop, limit=1, from_="2000-01-01")["orders"]
    month = {"from": f"{status['lastOrderDate'][:7]}-01", "to": status["lastOrderDate"]}
    word, product = sold["productName"].split()[0], sold["productId"]
    own = {
        "list_all_products": [{"include_unlisted": True}, {"search": word}],
        "draft_product_copy": [{"sku": product}],
        "find_orders": [
            {"sku": product},
            {"status": "cancelled"},
            {"customer_name": newest["customerName"]},
            month,
        ],
        "sales_report": [{"group_by": by} for by in GROUPINGS] + [month | {"compare": "previous_period"}],
        "explain_sales_change": [month],
        "inventory_report": [{}],
        "customer_report": [{}],
        "get_customers_by_country": [{"country": newest["country"] or "Germany"}],
        "forecast_demand": [{"sku": product}],
        "search_products": [{"query": word}],
        "check_availability": [{"productId": product}],
        **{
            f"get_{name}": [{"order_id": newest["id"]}]
            for name in ("order", "payment_status", "fulfillment_status")
        },
    }
    reading = [tool.name for tool in tools_in(SHOP_TOOLSETS) if tool.effect == "reads"]
    return [(tool, arguments) for tool in reading for arguments in own.get(tool, [EXAMPLE_CALLS[tool]])]


def reply(tool, shop, arguments):
    """A cursor is tied to its shop's name, so it cannot be compared."""
    pages, cursor = [], {}
    try:
        while len(pages) < 1 + (tool in PAGED_BY_SQL):
            pages.append(page := ask(tool, shop, **arguments, **cursor))
            head = page.get("meta", page)
            del head["shop"]
            head.pop("lastImportAt", None)
            if not (cursor := {"cursor": head.pop("nextCursor", None)})["cursor"]:
                break
    except TangoError as error:
        return str(error)
    return pages


@pytest.mark.parametrize(("shop", "way"), [("retail", "copied"), ("denim", "imported")])
def test_every_reading_tool_answers_alike(shop, way, postgresql, real_files):
    if way == "copied":
        twin = copy_shop(shop, postgresql.new_address())
    else:
        twin = add_shop("twin", postgresql.new_address())
        tango_core.import_files([real_files / name for name in FILES[shop]], shop=twin)
    try:
        replies = [
            (tool, *(reply(tool, each, arguments) for each in (shop, twin)))
            for tool, arguments in calls_for(shop)
        ]
    finally:
        remove_shop(twin)
    for tool, from_sqlite, from_postgresql in replies:
        assert from_postgresql == from_sqlite, tool
    assert sum(isinstance(each[1], str) for each in replies) <= 1
