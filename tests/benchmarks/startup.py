"""Time from spawning `tango serve` to its `tools/list` reply, against an empty server made with the SDK.

Run: python tests/benchmarks/startup.py [--orders N] [--rounds N] [--program dist/tango/tango]
"""

import argparse
import compileall
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import tango_core
import tango_desktop
from tango_desktop.clients import launch_command
from tango_desktop.clients.handshake import shake_hands
from tango_desktop.clients.models import Launch

TARGET = 1.35
PEER = "empty SDK server"
EMPTY_SERVER = "from mcp.server import MCPServer; MCPServer('empty').run()"


def contenders(folder, orders, program):
    launches = {PEER: Launch(command=sys.executable, args=["-c", EMPTY_SERVER])}
    for name, size in (("demo shop", []), (f"{orders:,} orders", ["--orders", str(orders)])):
        env = {"TANGO_DATA_DIR": str(folder / name)}
        command, *arguments = launch_command()
        make_shop = [command, *arguments, "demo", *size]
        subprocess.run(make_shop, env=os.environ | env, check=True, stdout=subprocess.DEVNULL)
        launches[f"tango, {name}"] = Launch(command=command, args=[*arguments, "serve"], env=env)
        if program:
            launches[f"standalone, {name}"] = Launch(command=str(program.absolute()), args=["serve"], env=env)
    return launches


def measure(launches, rounds):
    """Each round starts every server once, in a new order, so that other load falls on all alike."""
    for launch in launches.values():
        shake_hands(launch)  # fills the disk cache
    seconds = {name: [] for name in launches}
    shuffler = random.Random(0)
    for _ in range(rounds):
        for name in shuffler.sample(list(launches), len(launches)):
            seconds[name].append(shake_hands(launches[name]).seconds)
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--orders", type=int, default=1_000_000, help="the size of the large shop")
    parser.add_argument("--rounds", type=int, default=21)
    parser.add_argument("--program", type=Path, help="a standalone build to time as well")
    arguments = parser.parse_args()
    # An installed Tango has its bytecode, as the SDK does.
    compileall.compile_dir(Path(tango_core.__file__).parent, quiet=1)
    compileall.compile_dir(Path(tango_desktop.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        seconds = measure(contenders(Path(folder), arguments.orders, arguments.program), arguments.rounds)

    ratios = {name: median(times) / median(seconds[PEER]) for name, times in seconds.items()}
    print(f"{'':32}{'median':>9}{'fastest':>9}{'ratio':>7}")
    for name, times in seconds.items():
        print(f"{name:32}{median(times):7.3f} s{min(times):7.3f} s{ratios[name]:7.2f}")
    met = max(ratios.values()) <= TARGET
    print(f"Target of at most {TARGET} times the {PEER}: {'met' if met else 'missed'}")
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
