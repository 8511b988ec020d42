from tango_core.shops import registry
from tango_desktop.tray import actions
from tango_desktop.tray.glance import Lookout, LowProduct, ShopGlance
from tests.desktop.tray import steps


def test_an_import_says_what_came_in():
    message = actions.import_export([steps.saved("orders.csv", steps.ORDERS), steps.stock_file(Mug=4)])
    assert message.heading == "Imported into my-shop"
    assert "Orders: 3 new\nProducts: 1 new" in message.text


def test_an_import_declares_the_rows_it_left_out():
    message = actions.import_export([steps.saved("orders.csv", f"{steps.ORDERS}Total,,,,6,,\n")])
    assert "orders.csv: skipped 1 row" in message.text


def test_a_file_that_needs_an_option_says_where_to_give_it():
    rows = "order_id,date,sku,quantity,unit_price\n1,01/02/2026,MUG,1,5.00\n"
    message = actions.import_export([steps.saved("orders.csv", rows)])
    assert message.heading == "Nothing was imported"
    assert "--date-order" in message.text
    assert "in a terminal" in message.text
    assert registry.shop_names() == ["demo"]


def test_a_config_that_does_not_parse_is_explained_and_kept():
    steps.claude_config().parent.mkdir(parents=True)
    steps.claude_config().write_text("{oops")
    message = actions.connect(Lookout().glance().claude)
    assert message.heading == "That did not work"
    assert str(steps.claude_config()) in message.text
    assert steps.claude_config().read_text() == "{oops"


def test_a_long_list_of_low_products_fits_a_dialog_and_says_what_is_missing():
    message = actions.list_low_stock(ShopGlance(low=(LowProduct("1", "Mug\n" * 100, 2),) * 40))
    assert message.heading == "40 products low on stock"
    assert message.text.splitlines()[actions.MAX_LISTED :] == ["and 25 more"]
