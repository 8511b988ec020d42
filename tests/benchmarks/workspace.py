"""A step on a long chain against one on a short chain, and filters against the reports.

Run: python -m tests.benchmarks.workspace [--orders N | --shop NAME]
"""

import argparse
import os
import tempfile
import time
from datetime import date, timedelta
from statistics import mean, median

from tango_core.shops.shop_list import invent_shop
from tests.calls import ask
from tests.core.workspace.steps import filtered, sums, where

SHORT, LONG, TARGET = 10, 1_000, 2
REPORT_TARGET = 3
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
    started = time.process_time()
    reply = ask(tool, **arguments)
    return (time.process_time() - started) * 1000, reply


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


def questions(shop):
    """A filter's table, conditions and groups, and the same as `sales_report`'s arguments."""
    first = {
        by: ask("sales_report", shop, group_by=by, limit=1)["rows"][0]["key"]
        for by in ("country", "category", "product", "customer")
    }
    for table, field, by in (
        ("orders", "date:day", "day"),
        ("orders", "date:month", "month"),
        ("orders", "country", "country"),
        ("orders", "channel", "channel"),
        ("orders", "customer", "customer"),
        ("order_lines", "product_id", "product"),
        ("order_lines", "category", "category"),
    ):
        yield table, [], [field], {"group_by": by}
    yield "orders", [], [], {}
    yield (
        "orders",
        [where("counted", value=True)],
        ["date:month"],
        {"group_by": "month", "measures": ["orders"]},
    )
    yield "order_lines", [], ["category", "date:month"], {"group_by": "category", "then_by": "month"}
    for field, value in first.items():
        table = "order_lines" if field in ("category", "product") else "orders"
        yield table, [where(field, value=value)], ["date:month"], {field: value, "group_by": "month"}
    country = first["country"]
    yield (
        "order_lines",
        [where("country", value=country)],
        ["sku"],
        {"country": country, "group_by": "product"},
    )


def compare_with_reports(shop):
    last = date.fromisoformat(ask("get_shop_status", shop)["lastOrderDate"])
    for start in (str(last - timedelta(29)), None):
        since, ratios = [where("date", "greater_than_or_equal", start)] * bool(start), []
        for table, conditions, by, given in questions(shop):
            count = {"function": "count_distinct", "field": "order_id"}
            same = {"from_": start, "measures": ["orders", "net_sales"]} | given
            asked = {
                "filter_id": filtered(table, *since, *conditions, shop=shop),
                "group_by": by,
                "aggregates": [count, *sums(*same["measures"][1:])],
                "sort": [] if "date" in str(by) else [{"field": "net_sales", "direction": "desc"}],
            }
            times = [
                (
                    timed("filter_execute", shop=shop, limit=25, **asked)[0],
                    timed("sales_report", shop=shop, limit=25, **same)[0],
                )
                for _ in range(5)
            ]
            own, peer = map(median, zip(*times, strict=True))
            ratios.append(own / peer)
            tested = [each["field"] for each in conditions]
            print(f"{table} where {tested} by {by}: {own:,.0f} ms against {peer:,.0f}, {own / peer:.1f}")
        print(f"From {start}: mean {mean(ratios):.1f}, worst {max(ratios):.1f} (at most {REPORT_TARGET})")
        for table in ("orders", "order_lines"):
            large = filtered(table, *since, where("net_sales", "greater_than", 200), shop=shop)
            for name, asked in (
                ("a page", {"filter_id": filtered(table, *since, shop=shop)}),
                (
                    "over 200, by month",
                    {"filter_id": large, "group_by": ["date:month"], "aggregates": sums("net_sales")},
                ),
            ):
                spent = median(timed("filter_execute", shop=shop, **asked)[0] for _ in range(3))
                print(f"{table}, {name}: {spent:,.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--orders", type=int, default=1_000_000)
    parser.add_argument("--shop", help="Only compare with the reports, on this shop of the data folder.")
    options = parser.parse_args()
    if options.shop:
        compare_with_reports(options.shop)
    else:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["TANGO_DATA_DIR"] = folder
            for each in CHAINS:
                compare_chains(each)
            compare_with_reports(invent_shop({"orders": options.orders, "products": 5_000}))
