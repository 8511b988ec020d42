"""Builds the standalone program, its installers and its .mcpb bundle for the system this runs on."""

import argparse
import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

from mcpb import PLATFORMS, build_bundle
from project import LICENCES, PACK_LIGHTLY, PACKAGING, ROOT, SYSTEM

# Earlier releases can, very rarely, damage a database that several processes write at once.
SAFE_SQLITE = (3, 51, 3)


def freeze(program: Path, work: Path) -> None:
    if sqlite3.sqlite_version_info < SAFE_SQLITE:
        print(f"This Python has SQLite {sqlite3.sqlite_version}. Do not release this build.", file=sys.stderr)
    shutil.rmtree(work / "tango", ignore_errors=True)
    places = ["--distpath", str(program.parent), "--workpath", str(work)]
    options = ["--noconfirm", "--log-level", "ERROR", *places]
    command = [sys.executable, "-m", "PyInstaller", *options, PACKAGING / "tango.spec"]
    # Inflating the modules is a twelfth of each start. At level 0 they still go through zlib.
    lightly = {"PYINSTALLER_ZLIB_COMPRESSION_LEVEL": "0"} if PACK_LIGHTLY else {}
    subprocess.run(command, env=os.environ | lightly, check=True)
    shutil.copy(ROOT / "LICENSE", program / "LICENSE.txt")
    shutil.move(program / "_internal" / LICENCES, program)
    print(program)


def pack(program: Path, system: str) -> None:
    installers = import_module(f"{system}.installers")
    # Signing changes the executables, so it comes before anything copies them.
    if sign := getattr(installers, "sign_program", None):
        sign(program)
    with ThreadPoolExecutor() as pool:
        jobs = [pool.submit(build, program) for build in installers.BUILDERS]
        jobs.append(pool.submit(build_bundle, program, system))
    for download in (job.result() for job in jobs):
        print(f"{download} ({download.stat().st_size / 1e6:.1f} MB)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--into", type=Path, default=ROOT, help="the folder to make dist/ and build/ in")
    steps = parser.add_mutually_exclusive_group()
    steps.add_argument("--no-installers", action="store_true", help="stop at dist/tango/")
    steps.add_argument("--only-installers", choices=PLATFORMS, help="pack the dist/tango/ of that system")
    arguments = parser.parse_args()
    folder = arguments.into.resolve()

    if not arguments.only_installers:
        freeze(folder / "dist" / "tango", folder / "build")
    if not arguments.no_installers:
        pack(folder / "dist" / "tango", arguments.only_installers or SYSTEM)


if __name__ == "__main__":
    main()
