"""A synced shop's stock and demand."""

from datetime import date, timedelta

import pytest

from tests.calls import ask
from tests.platforms.linked_shops import assert_equals_the_books, later, link


@pytest.mark.parametrize("name", ["woocommerce", "till"])
def test_the_day_of_a_sync_is_no_day_of_demand_and_its_sales_come_off_once(start, name):
    fake = start(name)
    link(fake)
    fake.books.sell()
    later(fake)
    assert_equals_the_books(fake)
    today = date.fromisoformat(ask("get_shop_status")["links"][0]["syncedAt"][:10])
    assert ask("forecast_demand")["period"]["from"] == str(today)
    assert ask("inventory_report")["window"]["to"] == str(today)
    assert ask("smart_restock_predictor")["window"]["end"] == str(today - timedelta(1))
    assert not any("soldSinceCount" in line for line in ask("plan_purchases")["lines"])
