"""Saved filters on the Views screen."""

import csv

import pytest

from tests.calls import ask
from tests.core.workspace.steps import filtered, rows, where
from tests.desktop.dashboard.pilot import SMALL, dashboard

pytestmark = pytest.mark.anyio


async def test_a_view_appears_sorts_exports_and_goes(tmp_path):
    large = where("net_sales", "greater_than", 400)
    async with dashboard("views", SMALL) as merchant:
        assert "A view is a filter that your assistant saved" in merchant.text
        ask("filter_save", filter_id=filtered("orders", large, alias="unsaved"), name="[b]Large[/b]")
        await merchant.sees("All orders where net_sales is over 400")
        assert "[b]Large[/b]" in merchant.text and "unsaved" not in merchant.text

        await merchant.click("Net sales")
        expected = rows("orders", large, sort=[{"field": "net_sales", "direction": "desc"}])
        assert merchant.row[1] == expected[0]
        await merchant.press("x")
        await merchant.submit(path=tmp_path / "large.csv")
        with (tmp_path / "large.csv").open(encoding="utf-8-sig") as file:
            assert [row["Order id"] for row in csv.DictReader(file)] == [row["order_id"] for row in expected]

        ask("filter_save", filter_id=filtered("products"), name="[b]Large[/b]", replace=True)
        await merchant.sees("AeroBuds")
        ask("middleware_forget", type="filter", name="[b]Large[/b]")
        await merchant.sees("No saved views")
        assert "AeroBuds" not in merchant.text
