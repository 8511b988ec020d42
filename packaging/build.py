"""Builds the standalone program, its installers and its .mcpb bundle for the system this runs on."""

import argparse
import shutil
import sqlite3
import subprocess
import sys
from importlib import import_module
from pathlib import Path

from mcpb import build_bundle
from project import LICENCES, PACKAGING, ROOT, SYSTEM

# Earlier releases can, very rarely, damage a database that several processes write at once.
SAFE_SQLITE = (3, 51, 3)


def freeze(dist: Path, work: Path) -> None:
    places = ["--distpath", str(dist), "--workpath", str(work)]
    options = ["--noconfirm", "--log-level", "ERROR", *places]
    subprocess.run([sys.executable, "-m", "PyInstaller", *options, PACKAGING / "tango.spec"], check=True)
    program = dist / "tango"
    shutil.copy(ROOT / "LICENSE", program / "LICENSE.txt")
    shutil.move(program / "_internal" / LICENCES, program)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--into", type=Path, default=ROOT, help="the folder to make dist/ and build/ in")
    parser.add_argument("--no-installers", action="store_true", help="stop at dist/tango/")
    arguments = parser.parse_args()
    dist, work = arguments.into.resolve() / "dist", arguments.into.resolve() / "build"

    if sqlite3.sqlite_version_info < SAFE_SQLITE:
        print(f"This Python has SQLite {sqlite3.sqlite_version}. Do not release this build.", file=sys.stderr)
    shutil.rmtree(work / "tango", ignore_errors=True)
    freeze(dist, work)
    print(dist / "tango")
    if not arguments.no_installers:
        for build in (*import_module(f"{SYSTEM}.installers").BUILDERS, build_bundle):
            download = build(dist / "tango")
            print(f"{download} ({download.stat().st_size / 1e6:.1f} MB)")


if __name__ == "__main__":
    main()
