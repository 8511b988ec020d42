"""Small shops from tables, as a merchant would import them."""

import os
from pathlib import Path

import tango_core
from tests.calls import ask
from tests.support import ROOT

SAMPLES = ROOT / "tests/core/sources/files/sample_files"
ORDERS = """order_id,date,sku,quantity,unit_price,channel,payment_method,discount_code,email
1,2026-03-02,MUG,2,10,web,PayPal,,ada@example.com
2,2026-03-03,MUG,1,10,web,card,HALF,bo@example.com
2,2026-03-03,PEN,4,5,web,card,HALF,bo@example.com
3,2026-03-31,PEN,2,5,stall,cash,,ada@example.com
"""
PRODUCTS = "sku,name,cost,stock\nMUG,Mug,4,10\nPEN,Pen,1,10\n"


def bring(name, text=None, saved_at=None):
    """Without a text, it is a sample file."""
    path = SAMPLES / name
    if text is not None:
        (path := Path.home() / name).write_text(text)
    if saved_at:
        os.utime(path, (saved_at, saved_at))
    return tango_core.import_files([path], currency="USD")


def small_shop():
    bring("orders.csv", ORDERS)
    bring("products.csv", PRODUCTS)


def rules(*given):
    return ask("set_costs", rules=list(given))


def profit(names, **arguments):
    totals = ask("profit_report", **arguments)["totals"]
    found = [totals[name] for name in names.split()]
    return found if len(found) > 1 else found[0]


def by(group, name, **arguments):
    return {row["label"]: row[name] for row in ask("profit_report", group_by=group, **arguments)["rows"]}
