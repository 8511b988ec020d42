"""From starting `tango` in a 160 by 50 terminal to its frame and its first figures, against an empty app.

    python -m tests.benchmarks.first_paint [--rounds N]

It needs Linux or macOS. The target for the first paint is twice the empty Textual app's.
"""

import argparse
import os
import random
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tango_core.shops.first_start import take_first_start
from tests.support import TANGO, tango
from tests.terminal import terminal

EMPTY = """
from textual.app import App
from textual.widgets import Label

class Empty(App):
    def compose(self):
        yield Label("Painted")

Empty().run()
"""
FRAME, FIGURES = ["Tango", "Restock", "Opening your shop"], [r"\$\d"]


def seconds_to(stages, command, folder):
    started, seconds = time.perf_counter(), []
    with terminal(command, os.environ | {"TANGO_DATA_DIR": str(folder)}) as screen:
        for signs in stages:
            screen.wait_for(*signs)
            seconds.append(time.perf_counter() - started)
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as scratch:
        used, unused = Path(scratch, "used"), Path(scratch, "unused")
        os.environ["TANGO_DATA_DIR"] = str(used)
        tango("status")
        # Its welcome would cover the figures.
        take_first_start()
        starts = {
            "An empty Textual app": ([["Painted"]], [sys.executable, "-c", EMPTY], used),
            "tango": ([FRAME, FIGURES], TANGO, used),
            "tango --shop demo": ([FRAME, FIGURES], [*TANGO, "--shop", "demo"], used),
            "tango, the first time": ([FRAME], TANGO, unused),
        }
        runs = {name: [] for name in starts}
        for _ in range(rounds):
            for name in random.sample([*starts], len(starts)):
                runs[name].append(seconds_to(*starts[name]))
                shutil.rmtree(unused, ignore_errors=True)
    medians = {name: [median(stage) for stage in zip(*each, strict=True)] for name, each in runs.items()}
    (empty,) = medians["An empty Textual app"]
    print(f"{'Seconds':24}{'Paint':>8}{'Ratio':>8}{'Figures':>8}{'Ratio':>8}")
    for name, stages in medians.items():
        print(f"{name:24}" + "".join(f"{seconds:8.2f}{seconds / empty:8.2f}" for seconds in stages))


if __name__ == "__main__":
    main()
