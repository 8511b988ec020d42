"""Questions, orders and imports at three sizes, beside DuckDB, indexed SQLite and a bare loader.

    python -m tests.benchmarks.scale [--orders N ...] [--folder KEEP]

It needs the `benchmark` extra and Linux. Every answer is first checked against both peers'.
"""

import argparse
import csv
import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import geometric_mean, mean, median

import anyio
import duckdb
from mcp import Client, StdioServerParameters

from tango_core.shops.removal import remove_shop
from tango_core.shops.shop_list import copy_shop
from tango_desktop.server.toolbox import Toolbox
from tango_desktop.server.toolsets import choose_toolsets
from tests.benchmarks.questions import PEER_TABLES, QUESTIONS, SQLITE_INDEXES
from tests.benchmarks.shop_files import write_shop
from tests.benchmarks.shopify_export import write_export
from tests.examples import EXAMPLE_CALLS
from tests.support import TANGO

ROUNDS = 15
# Through a small process, because Linux counts a parent's memory in its child's peak.
PEAK_OF = (
    "import resource, subprocess, sys; subprocess.check_call(sys.argv[1:]); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)
OF_DAY = {
    "duckdb": {"month": "date_trunc('month', day)", "weekday": "dayofweek(day)"},
    "sqlite": {"month": "substr(day, 1, 7)", "weekday": "strftime('%w', day)"},
}


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def load_bare(path, connection, table):
    with path.open(newline="") as file, connection:
        rows = csv.reader(file)
        header = next(rows)
        connection.execute(f"CREATE TABLE {table} ({', '.join(map(json.dumps, header))})")
        connection.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(header))})", rows)


def run_tango(*arguments):
    """The seconds and peak MB of a whole command, start-up included."""
    started = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-c", PEAK_OF, *TANGO, *arguments], capture_output=True, check=True
    )
    return time.perf_counter() - started, int(done.stdout.split()[-1]) / 1024


def without_the_newest(path, orders):
    """A copy without the last hundredth of its orders, whose numbers start its rows."""
    earlier, numbers = path.with_name(f"earlier-{path.name}"), set()
    with path.open("rb") as whole, earlier.open("wb") as part:
        for line in whole:
            numbers.add(line.partition(b",")[0])
            if len(numbers) > 1 + orders * 0.99:
                break
            part.write(line)
    return earlier


def measure_import(folder, files, orders, runs):
    data, earlier, taken = os.environ["TANGO_DATA_DIR"], without_the_newest(files[-1], orders), []
    for _ in range(runs):
        (folder / "bare.db").unlink(missing_ok=True)
        with closing(sqlite3.connect(folder / "bare.db")) as connection:
            bare = seconds(partial(load_bare, files[-1], connection, "raw"))
        shutil.rmtree(data, ignore_errors=True)
        first, peak = run_tango("import", *files, "--currency", "USD")
        export, _ = run_tango("export", folder / "export")
        shutil.rmtree(folder / "export")
        shutil.rmtree(data)
        run_tango("import", *files[:-1], earlier, "--currency", "USD")
        again, _ = run_tango("import", files[-1], "--currency", "USD")
        taken.append((first, first / bare, peak, again / first, export / first))
    earlier.unlink()
    report = (
        "{:.1f} s, {:.1f} times the bare loader, peak {:.0f} MB. Of that time, again with 1% new: {:.2f}; "
        "export: {:.2f}"
    )
    print(f"Import of {files[-1].name}:", report.format(*map(median, zip(*taken, strict=True))))


def open_peers(folder, files, orders):
    paths = folder / f"{orders}.duckdb", folder / f"{orders}.sqlite"
    are_new = not paths[1].exists()
    duck, lite = duckdb.connect(paths[0]), sqlite3.connect(paths[1])
    duck.execute("SET enable_progress_bar = false")
    if are_new:
        for table, path in zip(("listed", "raw"), files, strict=True):
            duck.execute(f"CREATE TABLE {table} AS SELECT * FROM read_csv(?)", [str(path)])
            load_bare(path, lite, table)
        duck.execute(f"{PEER_TABLES}; CHECKPOINT")
        lite.executescript(PEER_TABLES.replace("max(quantity)", "max(quantity + 0)") + ";" + SQLITE_INDEXES)
    return {"duckdb": duck, "sqlite": lite}


def ask_peer(peer, sql):
    return peer.execute(sql).fetchall()


def ask_tango(toolbox, tool, arguments):
    return toolbox.call(tool, arguments, "benchmark").model_dump_json()


def check_same(question, reply, rows):
    """A row whose sales and cost both come to nothing states no cost."""
    found = [[row.get(field, 0) for field in question.fields] for row in reply.get("data") or reply["rows"]]
    in_cents = [[round(value * 100) if isinstance(value, float) else value for value in row] for row in found]
    assert [row for row in in_cents if any(row)] == [list(row[1:]) for row in rows], question.name


def measure_questions(peers):
    toolbox, ratios = Toolbox(choose_toolsets("all")), {name: [] for name in peers}
    print(f"{'Question':40}{'Tango':>9}{'DuckDB':>9}{'SQLite':>9}   ms, and Tango / DuckDB")
    for question in QUESTIONS:
        asks = {"tango": partial(ask_tango, toolbox, question.tool, question.arguments)}
        for name, peer in peers.items():
            asks[name] = partial(ask_peer, peer, question.sql.format(**OF_DAY[name]))
            check_same(question, json.loads(asks["tango"]()), asks[name]())
        times = {name: [] for name in asks}
        for turn in range(ROUNDS):
            for name, ask in asks.items():
                if name != "sqlite" or turn < 3:
                    times[name].append(seconds(ask))
        usual = {name: median(taken) for name, taken in times.items()}
        for name in peers:
            ratios[name].append(usual["tango"] / usual[name])
        in_ms = "".join(f"{1000 * each:9.1f}" for each in usual.values())
        print(f"{question.name:40}{in_ms}{ratios['duckdb'][-1]:7.2f}")
    for name, found in ratios.items():
        means = f"mean {mean(found):.2f}, geometric mean {geometric_mean(found):.2f}"
        print(f"Tango / {name}: {means}, worst {max(found):.2f}")


def measure_orders():
    sandbox = copy_shop(None, "benchmark-sandbox", sandbox=True)
    toolbox = Toolbox(["core"], sandbox)
    order = {"customer_name": "Benchmark", "items": [{"product_id": "S00199", "quantity": 1}]}
    taken = [seconds(partial(ask_tango, toolbox, "simulate_order_placement", order)) for _ in range(100)]
    remove_shop(sandbox)
    print(f"Placing an order: {1000 * median(taken):.1f} ms")


async def measure_server():
    """A real server answers the questions and every reading tool over all time, one after another."""
    calls = [(each.tool, each.arguments) for each in QUESTIONS]
    calls += [
        (tool, {}) for tool in EXAMPLE_CALLS if re.search("report|metrics|explain|forecast|plan_", tool)
    ]
    calls += [("sales_report", {"group_by": "customer", "compare": "previous_year", "from": "2024-01-01"})]
    command = StdioServerParameters(command=TANGO[0], args=[*TANGO[1:], "serve"], env=dict(os.environ))
    async with Client(command) as client:
        slowest = 0, ""
        for tool, arguments in calls:
            started = time.perf_counter()
            assert not (await client.call_tool(tool, arguments)).is_error
            slowest = max(slowest, (time.perf_counter() - started, tool)) if tool != calls[0][0] else slowest
        [server] = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
        peak = next(
            line for line in Path(f"/proc/{server}/status").read_text().splitlines() if "VmHWM" in line
        )
    print(f"Server: peak {int(peak.split()[1]) / 1024:.0f} MB; slowest call {slowest[1]}, {slowest[0]:.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--orders", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--folder", type=Path, help="keep the files here, and reuse the shops in it")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.folder or Path(scratch)
        for orders in options.orders:
            print(f"\n{orders:,} orders")
            os.environ["TANGO_DATA_DIR"] = str(data := folder / f"data-{orders}")
            files = write_shop(folder, orders)
            if not data.exists():
                runs = 3 if orders < 1_000_000 else 1
                measure_import(folder, [write_export(files[1])], orders, runs)
                measure_import(folder, files, orders, runs)
            measure_questions(open_peers(folder, files, orders))
            measure_orders()
            anyio.run(measure_server)
            sys.stdout.flush()


if __name__ == "__main__":
    main()
