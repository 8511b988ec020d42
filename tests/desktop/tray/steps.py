"""What a merchant and their client do, shared by the tests of the tray and of the standalone builds."""

import json
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters, types

import tango_core
from tango_core.sales.models import SalesReportQuery
from tango_desktop.clients import find_client
from tests.desktop.tray.screen import eventually

ORDERS = """order_id,date,sku,name,quantity,unit_price,currency
1,2026-03-01,MUG,Mug,2,10.00,EUR
2,2026-03-09,MUG,Mug,1,10.00,EUR
3,2026-03-10,CAP,Cap,3,400.50,EUR
"""
UNCLEAR = """order_id,date,name,quantity,unit_price,status
1,01/02/2026,Mug for ann@example.com,1,10,7
2,03/02/2026,[b]Cap,1,20,Muster
"""
GERMAN = "Beleg;Tag;Artikel;Menge;Preis\n1;31.01.2026;Tasse;2;10,50\n"


def sales_totals():
    """The active shop's net sales, its currency and its last day."""
    shop = tango_core.open_shop()
    report = shop.sales_report(SalesReportQuery())
    return report.totals.net_sales, report.currency, str(shop.status().last_order_date)


def saved(name, text):
    path = Path.home() / name
    path.write_text(text, "utf-8")
    return path


def stock_file(**stock):
    rows = [f"{name.upper()},{name},{count}\n" for name, count in stock.items()]
    return saved("stock.csv", "".join(["sku,name,stock\n", *rows]))


def claude_config():
    return find_client("claude-desktop").config_files()[0]


def claude_entry():
    return json.loads(claude_config().read_text("utf-8"))["mcpServers"]["tango"]


def claude(entry):
    """A client that starts the entry's command and introduces itself as Claude Desktop does."""
    name = types.Implementation(name="claude-ai", version="1")
    return Client(StdioServerParameters(**entry), client_info=name, mode="legacy", read_timeout_seconds=120)


def ask(entry, tool="get_low_stock_alerts"):
    async def conversation():
        async with claude(entry) as client:
            return await client.call_tool(tool, {})

    result = anyio.run(conversation)
    assert not result.is_error, result.content
    return result.structured_content


def decline_the_welcome(screen):
    """Files, a link and Claude. The suggested questions follow."""
    for key in ("alt+n", "alt+n", "alt+n", "Return"):
        screen.answer(key)


def connect_with_a_click(screen):
    assert not claude_config().exists()
    screen.click("Connect to Claude")
    screen.answer("Return")
    eventually(lambda: (row := screen.row("Connect to Claude")) and row.ticked)
    return claude_entry()
