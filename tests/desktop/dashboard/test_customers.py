"""The pictures of customers show the figures that were counted by hand."""

import pytest

from tests.desktop.dashboard.pilot import SMALL, dashboard
from tests.records import line, order, shop_with

pytestmark = pytest.mark.anyio


@pytest.fixture(autouse=True)
def four_customers(demo):
    shop_with(
        *(order(name, "2025-12-01", customer=name) for name in ("Ada", "Bo", "Cy", "Di")),
        order(5, "2026-01-10", line("A", 1, 30), customer="Ada"),
        order(6, "2026-01-11", customer="Bo"),
        order(7, "2026-01-12", line("A", 1, 500)),
        order(8, "2026-03-10", line("A", 1, 40), customer="Ada"),
    )


def row_of(merchant, words):
    return next(text for text in merchant.lines if words in text).strip("│▌ ")


async def test_first_and_repeat_orders_by_month():
    async with dashboard("customers") as merchant:
        months = {}
        for _ in range(4):
            months[merchant.row.key] = merchant.row.first, merchant.row.repeat, merchant.row.guests
            await merchant.press("down")
        assert months["2025-12"] == (4, 0, 0) and months["2026-01"] == (0, 2, 1)
        assert months["2026-02"] == (0, 0, 0) and "▒ repeat  █ first" in merchant.text


async def test_a_bar_is_a_share_of_the_best_customers_sales_and_guests_have_none():
    async with dashboard("customers", SMALL) as merchant:
        await merchant.press("right")
        ada, bo, guests = (row_of(merchant, f"${sales}.00").count("━") for sales in (80, 20, 500))
        assert ada == 4 * bo > 0 and guests == 0
        await merchant.press("n")
        assert "Guests are listed last" in merchant.text and "Rows 1 to" not in merchant.text


async def test_cohorts_are_shaded_even_without_colour(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with dashboard("customers", SMALL) as merchant:
        await merchant.press("left", "left")
        assert row_of(merchant, "2025-12").split() == ["2025-12", "4", "50.0%", "50%█", "0%", "25%"]
        assert "March 2026 is unfinished" in merchant.text
