from tango_desktop.tray import actions
from tango_desktop.tray.glance import Lookout, LowProduct, ShopGlance
from tests.desktop.tray import steps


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
