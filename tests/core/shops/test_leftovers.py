"""What a killed process or a full disk leaves behind."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from filelock import FileLock

from tango_core.shops import access, locations
from tango_core.shops.backups import back_up
from tango_core.shops.new_shop import holding
from tango_core.shops.removal import remove_shop
from tango_core.shops.shop_list import copy_shop
from tests.records import order, shop_with
from tests.support import TANGO, require, tango_here

pytestmark = pytest.mark.one_engine
# It stops for good just before the finished copy would be put in its place, or cleared away.
STALLING = """
import pathlib, shutil, sys, time
def stall(*_, **__):
    print("written", flush=True)
    time.sleep(600)
pathlib.Path.rename = pathlib.Path.replace = shutil.rmtree = stall
sys.argv = ["tango", *{arguments!r}]
import tango_desktop.__main__
"""
WORK = [
    ["backup"],
    ["backup", "saved.db"],
    ["restore"],
    ["shop", "copy", "mine", "twin"],
    ["export", "out"],
    ["export", "out.xlsx"],
    ["import", "more.csv", "--shop", "other"],
    ["import", "more.csv", "--dry-run"],
]


@contextmanager
def stalled(arguments, folder):
    code, environment = STALLING.format(arguments=arguments), os.environ | {"TMPDIR": str(folder)}
    with subprocess.Popen(
        [sys.executable, "-c", code], stdout=subprocess.PIPE, text=True, cwd=folder, env=environment
    ) as process:
        try:
            assert process.stdout.readline() == "written\n"
            yield
        finally:
            process.kill()


def hidden(*folders):
    return [path for folder in folders for path in folder.rglob(".*")]


@pytest.mark.parametrize("arguments", WORK, ids=" ".join)
def test_a_kill_leaves_nothing_once_the_shop_is_removed(arguments, tmp_path):
    shop_with(order(1, "2025-01-01"))
    earlier = back_up()
    (tmp_path / "more.csv").write_text("order_id,date,sku,quantity,unit_price\n2,2025-01-02,A,1,5\n")
    with stalled(arguments, tmp_path):
        running = hidden(tmp_path, locations.data_dir())
        access._found_current.clear()
        tango_here("status")
        assert running and hidden(tmp_path, locations.data_dir()) == running
    # Its lock is free a moment after the kill.
    for lock in locations.data_dir().glob("scratch/*.lock"):
        with FileLock(lock):
            pass
    printed = tango_here("shop", "remove", "mine").stdout
    assert hidden(tmp_path, locations.data_dir()) == []
    holding_orders = [
        path for path in locations.data_dir().rglob("*") if path.is_file() and b"SQLite" in path.read_bytes()
    ]
    assert earlier in holding_orders and all(str(path) in printed for path in holding_orders)


def test_removal_names_the_records_that_mention_the_shop():
    shop_with(order(1, "2025-01-01"))
    assert "kept" not in tango_here("shop", "remove", copy_shop("mine", "twin")).stdout
    (news := locations.data_dir() / "news.json").write_text('{"stuck": {"mine": ["#1"]}}')
    assert str(news) in tango_here("shop", "remove", "mine").stdout


def test_those_of_the_release_are_cleared_unless_still_in_use():
    shop_with(order(1, "2025-01-01"))
    with subprocess.Popen([sys.executable, "-c", ""]) as ended:
        pass
    for name in (".mine.new", ".mine.restored.new", ".other.new", ".busy.new"):
        (locations.private_dir("shops", name) / "shop.db").touch()
    for ending in (f"{ended.pid}.partial", f"{ended.pid}.partial-journal", f"{os.getpid()}.partial"):
        (locations.private_dir("backups", "mine") / f".mine.db.{ending}").touch()
    with holding("busy"):
        kept = remove_shop("mine").kept_files
    left = {path.name: path for path in hidden(locations.data_dir())}
    assert (
        left.keys() == {".busy.new", running := f".mine.db.{os.getpid()}.partial"} and left[running] in kept
    )


@pytest.mark.parametrize("kilobytes", [16, 256, 900])
@pytest.mark.parametrize(
    "command", ["export out", "export out --format jsonl", "export out.xlsx", "backup out.db"]
)
def test_a_full_disk_is_one_sentence_and_leaves_nothing(command, kilobytes, tmp_path):
    alone = ["unshare", "--mount", "--map-root-user"]
    require(shutil.which("unshare") and subprocess.call([*alone, "true"]) == 0, "needs a mount namespace")
    tango_here("status")
    script = f'mount -t tmpfs -o size={kilobytes}k disk "$0" && cd "$0" && "$@" {command}; ls -A'
    done = subprocess.run([*alone, "sh", "-c", script, tmp_path, *TANGO], capture_output=True, text=True)
    assert done.stdout == "" and done.stderr.count("\n") == 1 and "disk is full" in done.stderr, done
