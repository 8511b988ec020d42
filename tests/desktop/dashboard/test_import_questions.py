"""A file's questions, from the dropped file to its figures."""

import pytest

from tango_core.domain.import_questions import Answer
from tango_core.shops import registry
from tango_desktop.errands import Errand, leave_errand
from tests.desktop.dashboard.pilot import SMALL, dashboard
from tests.desktop.tray.steps import GERMAN, UNCLEAR, sales_totals, saved

pytestmark = pytest.mark.anyio
COLUMNS = {"order_id": "Beleg", "date": "Tag", "name": "Artikel", "quantity": "Menge", "price": "Preis"}


async def test_several_questions_in_a_row_and_none_answered_by_enter_alone():
    async with dashboard("data", SMALL) as merchant:
        await merchant.drop(str(saved("sales.csv", UNCLEAR)))
        await merchant.press("enter", "enter")
        assert "What does the status '7' mean? (1 of 2)" in merchant.text
        assert "Mug for (email)" in merchant.text and "a quote or a draft" in merchant.text
        await merchant.press("1")
        assert "[b]Cap" in merchant.text
        await merchant.click("No sale: cancelled")
        assert "2 Jan 2026 · 2 Mar 2026" in merchant.text
        await merchant.press("down", "enter")
        await merchant.click("Another currency")
        assert registry.shop_names() == ["demo"]
        await merchant.submit(typed="sekk")
        assert "not a currency code" in merchant.outcome and "Another currency" in merchant.text
        await merchant.submit(typed="sek")
        assert "Imported into my-shop" in merchant.text
    assert sales_totals() == (10, "SEK", "2026-02-03")


async def test_answers_outlast_a_preview_and_can_be_given_again():
    async with dashboard("data", SMALL) as merchant:
        await merchant.drop(str(saved("sales.csv", UNCLEAR)))
        await merchant.press("enter", "6", "6", "escape")
        assert "answers so far are kept" in merchant.outcome
        await merchant.click("Ask again")
        await merchant.click("Preview")
        await merchant.press("1", "1", "2")
        assert "Net sales: 30.00" in merchant.text and registry.shop_names() == ["demo"]
        await merchant.press("escape")
        await merchant.submit(currency="eur")
    assert sales_totals() == (30, "EUR", "2026-03-02")


@pytest.mark.parametrize("before", [1, 3])
async def test_escape_keeps_the_answers_so_far(before):
    keys = ["1", "6", "1", "2"]
    async with dashboard("data", SMALL) as merchant:
        await merchant.drop(str(saved("sales.csv", UNCLEAR)))
        await merchant.press("enter", *keys[:before], "escape")
        assert any("Ask again" in line and "Cancel" in line for line in merchant.lines)
        await merchant.press("enter", *keys[before:])
        assert "Imported into my-shop" in merchant.text
    assert sales_totals() == (10, "EUR", "2026-02-03")


async def test_a_status_can_be_given_as_an_option():
    async with dashboard("data", SMALL) as merchant:
        await merchant.drop(
            str(saved("sales.csv", "order_id,date,sku,qty,price,status\n1,2026-02-03,A,1,10,7\n"))
        )
        await merchant.click("Options")
        await merchant.submit(currency="eur", status="7=sale")
    assert sales_totals() == (10, "EUR", "2026-02-03")


async def test_the_trays_errand_opens_on_its_question_with_the_answers_so_far():
    leave_errand(Errand((saved("verkauf.csv", GERMAN),), "stall", (Answer("currency", "CHF"),)))
    async with dashboard(size=SMALL, welcomes=True) as merchant:
        await merchant.sees("Which column is which?")
        await merchant.submit(**COLUMNS)
        assert "Imported into stall" in merchant.text
    assert sales_totals() == (21, "CHF", "2026-01-31")
