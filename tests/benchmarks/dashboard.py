"""From starting `tango` in a 160 by 50 terminal to each stage of the Overview, in the demo and a huge shop.

    python -m tests.benchmarks.dashboard [--folder KEEP]

It needs Linux or macOS. Making the shop takes about three minutes.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path
from statistics import median

from tango_core.shops import registry
from tests.benchmarks.shop_files import write_shop
from tests.support import TANGO, tango
from tests.terminal import terminal

ROUNDS = 5
STAGES = {
    "All but the briefing": ["Net sales by day", "Units"],
    "With the briefing": [r"The last 7 days|The 7 days to"],
}
END, RIGHT = "\x1b[F", "\x1b[C"
# The keys that open each table, and one of its headings.
TABLES = {"End key, in products": (["3"], "Sold 30d"), "End key, in orders": (["5", RIGHT], "Country")}


def one_start(shop):
    started, seconds = time.perf_counter(), {}
    with terminal([*TANGO, "--shop", shop]) as screen:
        for stage, signs in STAGES.items():
            screen.wait_for(*signs)
            seconds[stage] = time.perf_counter() - started
        for name, (keys, heading) in TABLES.items():
            for key in keys:
                screen.wait_until_quiet()
                screen.press(key)
            screen.wait_for(heading)
            screen.wait_until_quiet()
            started = time.perf_counter()
            screen.press(END)
            # A row has an amount, and the "…" that stands in for it has none.
            screen.wait_for(r"\$\d")
            seconds[name] = time.perf_counter() - started
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, help="keep the shop here, and reuse it")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TANGO_DATA_DIR"] = str(parser.parse_args().folder or scratch)
        tango("status", "--shop", "demo")
        if not registry.find("huge"):
            tango(
                "import", *write_shop(Path(scratch), 1_000_000, 50_000), "--currency", "USD", "--shop", "huge"
            )
        runs = [(one_start("demo"), one_start("huge")) for _ in range(ROUNDS)]
    print(f"{'Seconds':28}{'Demo':>8}{'Huge':>8}{'Ratio':>8}")
    for stage in runs[0][0]:
        demo, huge = (median(run[side][stage] for run in runs) for side in (0, 1))
        print(f"{stage:28}{demo:8.2f}{huge:8.2f}{huge / demo:8.2f}")


if __name__ == "__main__":
    main()
