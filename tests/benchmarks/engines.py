"""The report questions on SQLite and on PostgreSQL, in turns.

Run: python -m tests.benchmarks.engines [--orders N]
"""

import argparse
import os
import tempfile
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median

from tango_core.shops.shop_list import add_shop, copy_shop
from tango_desktop.server.toolbox import Toolbox
from tango_desktop.server.toolsets import choose_toolsets
from tests.benchmarks.questions import QUESTIONS
from tests.benchmarks.scale import ROUNDS, ask_tango, seconds
from tests.benchmarks.shop_files import write_shop
from tests.postgresql import running
from tests.support import tango

ENGINES = ("sqlite", "postgresql")
AN_ORDER = {"customer_name": "Benchmark", "items": [{"product_id": "S00199", "quantity": 1}]}


def compare(name, asks):
    times = [[seconds(ask) for ask in asks] for _ in range(ROUNDS)]
    usual = [1000 * median(taken) for taken in zip(*times, strict=True)]
    print(f"{name:36}{usual[0]:9.1f}{usual[1]:12.1f}{usual[1] / usual[0]:7.2f}", flush=True)
    return usual[1] / usual[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--orders", type=int, default=1_000_000)
    orders = parser.parse_args().orders
    with tempfile.TemporaryDirectory() as folder, running() as server:
        os.environ["TANGO_DATA_DIR"] = folder
        files = write_shop(Path(folder), orders)
        add_shop("postgresql", server.new_address())
        for shop in ENGINES:
            taken = seconds(partial(tango, "import", *files, "--currency", "USD", "--shop", shop))
            print(f"Import into {shop}: {taken:.0f} s", flush=True)
        print(f"{'':36}{'SQLite':>9}{'PostgreSQL':>12}   ms, and their ratio")
        toolboxes, ratios = [Toolbox(choose_toolsets("all"), shop) for shop in ENGINES], []
        for question in QUESTIONS:
            asks = [partial(ask_tango, toolbox, question.tool, question.arguments) for toolbox in toolboxes]
            assert asks[0]().replace('"sqlite"', '"postgresql"') == asks[1]() or '"nextCursor":"' in asks[1]()
            ratios.append(compare(question.name, asks))
        print(f"PostgreSQL / SQLite: geometric mean {geometric_mean(ratios):.2f}, worst {max(ratios):.2f}")
        sandboxes = [copy_shop("sqlite", "sandbox", sandbox=True)]
        taken = seconds(lambda: sandboxes.append(copy_shop("sqlite", server.new_address(), sandbox=True)))
        print(f"Copy to PostgreSQL: {taken:.0f} s")
        placing = [
            partial(ask_tango, Toolbox(["core"], shop), "simulate_order_placement", AN_ORDER)
            for shop in sandboxes
        ]
        compare("Placing an order", placing)


if __name__ == "__main__":
    main()
