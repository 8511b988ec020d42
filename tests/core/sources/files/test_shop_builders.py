"""Orders from WebToffee's plugin, Squarespace, Wix and TikTok Shop, and Square's item library."""

import pytest

from tests.calls import ask
from tests.core.sources.files.samples import SAMPLES, figures


def test_woocommerce_orders_unpack_their_lines_fees_and_refunds(bring):
    assert bring("woocommerce-orders.csv").currency == "EUR"
    assert figures(to="2026-04-01") == [1, 3, 42, 4, 0, 5, 3, 46]
    assert figures(from_="2026-04-01")[-1] == -9
    assert ask("find_orders", order_id="51")["orders"][0]["lines"][0]["productName"] == "Mug | large"


@pytest.mark.parametrize("platform", ["squarespace", "wix", "tiktok"])
def test_an_orders_totals_count_once_and_a_cancelled_one_not_at_all(bring, platform):
    bring(f"{platform}.csv")
    assert figures() == [1, 3, 28, 3, 0, 5, 2, 32]
    assert [row["key"] for row in ask("sales_report", group_by="channel")["rows"]] == [platform]


def test_square_library_keeps_blank_stock_unknown(read):
    loaf, large, small = read(SAMPLES["square-library.csv"])
    assert [(each.location, each.quantity) for each in loaf.stock] == [("Market", 3), ("Shop", 10)]
    assert (loaf.category, float(loaf.cost), loaf.options) == ("Bread", 1.2, [])
    assert (large.price, large.stock, small.status) == (None, (), "archived")
