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
from project import LICENCES, PACKAGING, ROOT, SYSTEM
from sqlite_versions import is_safe


def refuse_unsafe_sqlite(version: str, whose: str) -> None:
    if not is_safe(version):
        raise SystemExit(
            f"{whose} has SQLite {version}, which can damage a database that several processes write. "
            "Build with 3.51.3 or later, as docs/developing.md shows."
        )


def check_shipped_sqlite(program: Path) -> None:
    """PyInstaller may have collected another library than the one that this Python loaded."""
    executable = program / ("tango.exe" if SYSTEM == "windows" else "tango")
    environment = {name: value for name, value in os.environ.items() if name != "LD_LIBRARY_PATH"}
    version = subprocess.check_output([executable, "--sqlite-version"], env=environment, text=True).strip()
    if not is_safe(version):
        shutil.rmtree(program)
    refuse_unsafe_sqlite(version, "The built program")


def freeze(program: Path, work: Path) -> None:
    refuse_unsafe_sqlite(sqlite3.sqlite_version, "This Python")
    shutil.rmtree(work / "tango", ignore_errors=True)
    places = ["--distpath", str(program.parent), "--workpath", str(work)]
    options = ["--noconfirm", "--log-level", "ERROR", *places]
    command = [sys.executable, "-m", "PyInstaller", *options, PACKAGING / "tango.spec"]
    subprocess.run(command, check=True)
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
    # Another system's program cannot run here, and was checked where it was frozen.
    if arguments.only_installers in (None, SYSTEM):
        check_shipped_sqlite(folder / "dist" / "tango")
    if not arguments.no_installers:
        pack(folder / "dist" / "tango", arguments.only_installers or SYSTEM)


if __name__ == "__main__":
    main()
