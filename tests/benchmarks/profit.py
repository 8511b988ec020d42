"""Each profit report against the same sales report, in a shop with a fee on every order, ads and rules.

python -m tests.benchmarks.profit [--orders N] [--folder KEEP]
"""

import argparse
import os
import tempfile
from datetime import timedelta
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median

from tango_desktop.server.toolbox import Toolbox
from tests.benchmarks.questions import MONTH, YEAR
from tests.benchmarks.scale import ROUNDS, ask_tango, run_tango, seconds
from tests.benchmarks.shop_files import DAYS, FIRST_DAY, write_shop

ASKED = [
    MONTH,
    {},
    YEAR | {"compare": "previous_year"},
    MONTH | {"group_by": "day"},
    {"group_by": "month"},
    {"group_by": "product"},
    YEAR | {"group_by": "product", "compare": "previous_year"},
    YEAR | {"group_by": "channel"},
    {"group_by": "customer"},
    YEAR | {"group_by": "category", "then_by": "country"},
    {"group_by": "month", "product": "S00199"},
    {"country": "DE"},
]
RULES = ["shipping --per-order 4.5", "fees --percent 2.9 --per-order 0.3", "rent --per-month 9000"]


def write_costs(path, orders_file):
    with orders_file.open() as orders, path.open("w") as costs:
        costs.write("date,category,amount,order_id\n")
        next(orders)
        for number, day in dict(line.split(",", 2)[:2] for line in orders).items():
            costs.write(f"{day},fees,{1 + int(number) % 500 / 100:.2f},{number}\n")
        costs.writelines(f"{FIRST_DAY + timedelta(day)},ads,{900 + day},\n" for day in range(DAYS))
    return path


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--orders", type=int, default=1_000_000)
    parser.add_argument("--folder", type=Path, help="keep the files here, and reuse the shop in it")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.folder or Path(scratch)
        os.environ["TANGO_DATA_DIR"] = str(data := folder / f"profit-{options.orders}")
        if not data.exists():
            files = write_shop(folder, options.orders)
            report = "{}: {:.1f} s, {:.0f} MB".format
            print(report("Orders", *run_tango("import", *files, "--currency", "USD")))
            print(report("Costs", *run_tango("import", write_costs(folder / "costs.csv", files[1]))))
            for rule in RULES:
                print(report(rule, *run_tango("cost", *rule.split())))
        toolbox, ratios = Toolbox(["reports"]), []
        for asked in ASKED:
            asks = [partial(ask_tango, toolbox, tool, asked) for tool in ("profit_report", "sales_report")]
            profit, sales = map(median, zip(*(map(seconds, asks) for _ in range(ROUNDS)), strict=True))
            ratios.append(profit / sales)
            print(f"{1000 * profit:7.1f} ms against {1000 * sales:7.1f}: {ratios[-1]:.2f}  {asked}")
        print(f"Geometric mean {geometric_mean(ratios):.2f}, worst {max(ratios):.2f} (at most 2)")


if __name__ == "__main__":
    main()
