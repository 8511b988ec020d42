"""A step on a long chain against one on a short chain, and filters against the reports.

Run: python -m tests.benchmarks.workspace [--orders N]
"""

import argparse
import os
import tempfile
import time
from datetime import date, timedelta
from statistics import mean, median

from tango_core.shops.managing import invent_shop
from tests.asking import ask
from tests.core.workspace.building import filtered, sums, where

SHORT, LONG, TARGET = 10, 1_000, 2
# Long enough to hold squashes, which make some steps dearer than others.
STEPS = 60
# The tool that starts a chain, the step, and the name of their id.
CHAINS = {
    "filter": (
        ("filter_init", {"table": "orders"}),
        ("filter_add", lambda n: {"condition": where("units", "not_equals", n)}),
        "filter",
    ),
    "object": (
        ("object_init", {"schema_name": "purchase_order", "values": {"lines": []}}),
        (
            "object_patch",
            lambda n: {
                "operations": [{"op": "add", "path": "/lines/-", "value": {"sku": f"S{n}", "quantity": 1}}]
            },
        ),
        "object",
    ),
    "form": (
        ("form_init", {"form_name": "supplier_setup"}),
        ("form_answer", lambda n: {"question_id": "supplier", "value": f"Supplier {n}"}),
        "form",
    ),
    "event": (("event_start", {}), ("event_append", lambda n: {"events": [{"number": n}]}), "log"),
}


def timed(tool, **arguments):
    started = time.perf_counter()
    reply = ask(tool, **arguments)
    return (time.perf_counter() - started) * 1000, reply


def compare_chains(name):
    """Each chain is in a shop of its own. The long one grows on, and the short one branches at its tip."""
    (start, first), (step, arguments), noun = CHAINS[name]

    def take(shop, tip, number):
        spent, reply = timed(step, shop=shop, **{f"{noun}_id": tip}, **arguments(number))
        return spent, reply[f"{noun}Id"]

    tips, times = {}, {SHORT: [], LONG: []}
    for length in times:
        shop = invent_shop({"orders": 100, "products": 60}, f"{name}-{length}")
        tips[length] = ask(start, shop, **first)[f"{noun}Id"]
        for number in range(length - 1):
            tips[length] = take(shop, tips[length], number)[1]
    for number in range(LONG, LONG + STEPS):
        times[SHORT].append(take(f"{name}-{SHORT}", tips[SHORT], number)[0])
        spent, tips[LONG] = take(f"{name}-{LONG}", tips[LONG], number)
        times[LONG].append(spent)
    short, long = mean(times[SHORT]), mean(times[LONG])
    print(
        f"{name:7} {short:.1f} ms at {SHORT}, {long:.1f} at {LONG:,}: {long / short:.2f} (at most {TARGET})"
    )


def compare_with_reports(orders):
    invent_shop({"orders": orders, "products": 5_000})
    for table, field in (("orders", "country"), ("order_lines", "category")):
        for start in (str(date.today() - timedelta(30)), None):
            tip = filtered(table, *[where("date", "greater_than_or_equal", start)] * bool(start))
            times = []
            for _ in range(3):
                own, found = timed(
                    "filter_execute", filter_id=tip, group_by=[field], aggregates=sums("net_sales")
                )
                peer, report = timed("sales_report", from_=start, group_by=field)
                # Within a period, the two date refunds differently.
                assert (
                    start
                    or round(sum(row["net_sales"] for row in found["rows"]), 2)
                    == report["totals"]["netSales"]
                )
                times.append((own, peer))
            own, peer = map(median, zip(*times, strict=True))
            print(f"{table} by {field}, from {start}: {own:,.0f} ms, {own / peer:.0f} times sales_report")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--orders", type=int, default=1_000_000)
    size = parser.parse_args().orders
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TANGO_DATA_DIR"] = folder
        for each in CHAINS:
            compare_chains(each)
        compare_with_reports(size)
