"""Damaged files and folders that cannot be written."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tango_core.shops.locations import data_dir, shop_file
from tests.calls import ask, serving
from tests.examples import EXAMPLE_CALLS
from tests.records import order, shop_with
from tests.support import TANGO, require, tango_here

pytestmark = pytest.mark.one_engine
AN_ORDER = EXAMPLE_CALLS["simulate_order_placement"]
DAMAGE = {
    "not a database": lambda content: b"notes " * 5000,
    "emptied": lambda content: b"",
    "cut short": lambda content: content[: len(content) // 2],
    "overwritten inside": lambda content: content[:16_384] + b"\xff" * (len(content) - 16_384),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_shop_is_reported_and_left_as_it_is(damage, tmp_path):
    path = shop_with(order(1, "2025-01-01")).path
    path.write_bytes(broken := DAMAGE[damage](path.read_bytes()))
    (tmp_path / "more.csv").write_text("order_id,date,sku,quantity,unit_price\n2,2025-01-02,A,1,5\n")
    for command in (["status"], ["import", tmp_path / "more.csv"], ["backup"]):
        assert "damaged" in tango_here(*command, code=1).stderr
    assert path.read_bytes() == broken


def test_a_server_says_so_and_recovers_after_a_restore():
    path = shop_with(order(1, "2025-01-01")).path
    tango_here("backup")
    with serving() as server:
        server.ask("get_shop_status")
        path.write_bytes(b"notes " * 5000)
        assert "damaged" in server.refusal("get_shop_status")
        tango_here("restore")
        assert server.ask("get_shop_status")["orders"] == 1
    [kept] = (data_dir() / "backups" / "mine").glob("damaged-*/shop.db")
    assert kept.read_bytes() == b"notes " * 5000


def test_a_lost_shop_or_setting_never_becomes_the_demo():
    path = shop_with(order(1, "2025-01-01")).path
    (data_dir() / "settings.json").write_text("{")
    assert "settings.json is damaged" in tango_here("status", code=1).stderr
    tango_here("shop", "use", "mine")
    path.unlink()
    assert "missing" in tango_here("status", code=1).stderr
    shutil.rmtree(path.parent)
    assert "not in the data folder" in tango_here("status", code=1).stderr


@pytest.fixture
def unprivileged():
    """What to put before a command so that permissions apply to it."""
    require(sys.platform != "win32", "needs Unix permissions")
    if os.geteuid():
        return []
    require(shutil.which("setpriv"), "root ignores permissions, and setpriv is not installed")
    return ["setpriv", "--bounding-set", "-dac_override,-dac_read_search"]


@pytest.mark.parametrize("demo_is_saved", [True, False])
def test_a_read_only_folder_answers_and_refuses_writes(demo_is_saved, unprivileged):
    data_dir().mkdir(parents=True)
    if demo_is_saved:
        ask("get_shop_status")
    for path in [*data_dir().rglob("*"), data_dir()]:
        path.chmod(0o500 if path.is_dir() else 0o400)
    with serving(prefix=unprivileged) as server:
        assert "Nothing was changed" in server.refusal("simulate_order_placement", **AN_ORDER)
        assert server.ask("get_shop_status")["orders"] == 4000
    for command in (["shop", "copy", "other"], ["backup"], ["shop", "use", "demo"]):
        done = subprocess.run([*unprivileged, *TANGO, *command], capture_output=True, text=True)
        assert done.returncode == 1 and "Nothing was changed" in done.stderr, done.stderr


def test_a_shop_that_may_not_be_read_gives_a_sentence(unprivileged):
    shop_with(order(1, "2025-01-01")).path.parent.chmod(0)
    done = subprocess.run([*unprivileged, *TANGO, "status"], capture_output=True, text=True)
    assert done.returncode == 1 and "may not be read" in done.stderr and "Traceback" not in done.stderr


def test_without_persistence_the_demo_lives_in_memory(home):
    with serving(env={"PROJECT_TANGO_PERSIST": "0"}) as server:
        assert server.ask("simulate_order_placement", **AN_ORDER)["updatedStockLevels"][0]["newStock"] == 41
        assert server.ask("get_shop_status")["orders"] == 4001
    assert list(home.iterdir()) == []


def test_the_data_folder_is_private_and_can_be_moved(tmp_path, monkeypatch):
    require(sys.platform != "win32", "needs Unix permissions")
    monkeypatch.setenv("PROJECT_TANGO_DATA_DIR", str(tmp_path / "elsewhere"))
    shop_with(order(1, "2025-01-01"))
    saved = json.loads(tango_here("backup", "--json").stdout)["path"]
    assert shop_file("mine").is_relative_to(tmp_path / "elsewhere")
    for path in (data_dir(), shop_file("mine").parent, shop_file("mine"), saved):
        assert os.stat(path).st_mode & 0o077 == 0  # noqa: PTH116
