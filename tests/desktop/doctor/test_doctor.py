import json
import os
import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

import tango_core
from tango_core.shops import locations
from tango_desktop.clients import new_entry
from tango_desktop.doctor import examine, storage
from tests.desktop.clients.scene import (
    entry,
    files_under,
    install,
    install_entry,
    our_entry,
    posix_only,
    stand_in,
    write,
)
from tests.support import tango


def about(subject, fix=False):
    return {finding.subject: finding for finding in examine(fix)}[subject]


@pytest.fixture
def quick_server(monkeypatch):
    monkeypatch.setattr(new_entry, "serve_launch", lambda _: stand_in())


@pytest.fixture
def shop_file(tmp_path):
    orders = tmp_path / "orders.csv"
    orders.write_text("order_id,date,sku,quantity,unit_price\n1,2026-01-05,MUG,2,9.50\n")
    tango_core.import_files([orders], shop="Mugs", currency="EUR")
    return locations.shop_file("Mugs")


def test_a_new_installation_is_healthy_and_stays_untouched(home):
    install("cursor", "{}")
    before = files_under(home)
    assert {finding.verdict for finding in examine(fix=True)} == {"ok"}
    assert "tango connect cursor" in about("Cursor").message
    assert files_under(home) == before


def test_a_stale_path_is_found_and_fixed_with_its_options(tmp_path):
    install_entry("claude-desktop", {"command": str(tmp_path / "tango"), "args": ["serve", "--read-only"]})
    said = tango("doctor", code=1).stdout
    assert all(
        words in said for words in ("is gone", "mcp-server-tango.log", "--fix` repairs: Claude Desktop")
    )
    report = json.loads(tango("doctor", "--fix", "--json").stdout)
    fixed = report["findings"][-1]
    assert report["ok"] and fixed["verdict"] == "fixed" and "Quit Claude fully" in fixed["notes"][-1]
    assert entry("claude-desktop") == our_entry("--read-only")


def test_an_erased_entry_is_put_back(quick_server):
    write("cursor")
    install("cursor", "{}")
    erased = about("Cursor")
    assert (erased.verdict, erased.fixable) == ("problem", True) and "erased" in erased.message
    assert about("Cursor", fix=True).verdict == "fixed"
    assert about("Cursor").verdict == "ok"


def test_an_entry_that_does_not_start_is_shown_with_its_log_and_replaced(quick_server):
    install_entry("cursor", stand_in("sys.exit('No module named mcp')").model_dump())
    failing = about("Cursor")
    assert failing.verdict == "problem" and "No module named mcp" in failing.message
    assert "MCP Logs" in failing.log
    assert about("Cursor", fix=True).verdict == "fixed"


def test_a_repair_that_does_not_help_is_neither_claimed_nor_offered_again(monkeypatch):
    monkeypatch.setattr(new_entry, "serve_launch", lambda _: stand_in("sys.exit('Broken')"))
    write("cursor")
    install("cursor", "{}")
    for finding in (about("Cursor", fix=True), about("Cursor")):
        assert (finding.verdict, finding.fixable) == ("problem", False) and "Broken" in finding.message


def test_a_repair_that_is_refused_says_why():
    write("cursor")
    install("cursor", "{}").chmod(0o444)
    refused = about("Cursor", fix=True)
    assert refused.verdict == "problem" and "read-only" in refused.message


def test_a_broken_config_is_a_problem_only_if_tango_was_in_it():
    write("cursor")
    paths = [install("cursor", "{"), install("zed", "{")]
    assert [about(title, fix=True).verdict for title in ("Cursor", "Zed")] == ["problem", "warning"]
    assert [path.read_text() for path in paths] == ["{", "{"]


def test_an_entry_that_reads_other_shops_is_pointed_out(tmp_path):
    install_entry("cursor", stand_in().model_dump() | {"env": {"TANGO_DATA_DIR": str(tmp_path)}})
    elsewhere = about("Cursor", fix=True)
    assert elsewhere.verdict == "warning" and str(tmp_path) in elsewhere.message


def test_another_servers_command_is_never_run(tmp_path):
    other = stand_in(f"open({str(tmp_path / 'ran')!r}, 'w')")
    install_entry("cursor", {"command": other.command, "args": other.args[:-1]})
    assert about("Cursor", fix=True).verdict == "warning"
    assert not (tmp_path / "ran").exists()


def test_an_old_sqlite(monkeypatch):
    monkeypatch.setattr(
        storage, "sqlite3", SimpleNamespace(sqlite_version_info=(3, 31, 1), sqlite_version="3.31.1")
    )
    assert about("SQLite").verdict == "problem" and "3.31.1" in about("SQLite").message


def test_a_file_in_place_of_the_data_folder(tmp_path, monkeypatch):
    (tmp_path / "data").touch()
    monkeypatch.setenv("TANGO_DATA_DIR", str(tmp_path / "data" / "tango"))
    assert about("Data folder", fix=True).message.startswith(f"{tmp_path / 'data'} is not a folder")


@posix_only
@pytest.mark.parametrize(("mode", "verdict"), [(0o755, "warning"), (0o500, "problem")])
def test_the_data_folders_permissions_are_mended(mode, verdict, monkeypatch):
    # The real call lets root through.
    monkeypatch.setattr(os, "access", lambda path, _: bool(os.stat(path).st_mode & 0o200))  # noqa: PTH116
    locations.private_dir().chmod(mode)
    assert about("Data folder").verdict == verdict
    assert about("Data folder", fix=True).verdict == "fixed"
    assert locations.data_dir().stat().st_mode & 0o777 == 0o700


def test_a_nearly_full_disk(monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=5_000_000))
    assert "only 5 MB free" in about("Data folder").message


def test_a_sound_shop(shop_file):
    assert about("Shop Mugs").message == "The database is sound: 1 order."
    assert about("Active shop").message == "Mugs"


@pytest.mark.parametrize(
    "spoil", [lambda old: b"not a database", lambda old: b"", lambda old: old[:-16_384] + b"\xff" * 16_384]
)
def test_a_damaged_shop_is_reported_and_never_changed(spoil, shop_file):
    shop_file.write_bytes(damaged := spoil(shop_file.read_bytes()))
    finding = about("Shop Mugs", fix=True)
    assert finding.verdict == "problem" and "tango restore" in finding.message
    assert shop_file.read_bytes() == damaged


def test_a_shop_that_may_not_be_read_is_not_called_damaged(shop_file, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, _: path != shop_file)
    assert about("Shop Mugs").message.startswith(f"Tango may not read {shop_file}")


def test_the_advice_for_a_damaged_demo_works():
    file = locations.shop_file("demo")
    file.parent.mkdir(parents=True)
    file.write_text("junk")
    assert "`tango shop remove demo`" in about("Shop demo").message
    tango("shop", "remove", "demo")
    assert tango_core.open_shop("demo").status().orders > 0


def test_a_shop_from_a_later_tango(shop_file):
    with closing(sqlite3.connect(shop_file)) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    assert "Update Tango" in about("Shop Mugs").message


def test_a_lost_active_shop_is_never_replaced_by_the_demo(shop_file):
    shutil.rmtree(shop_file.parent)
    assert about("Active shop", fix=True).verdict == "problem"
    (locations.data_dir() / "settings.json").write_text("{")
    assert "tango shop use" in about("Active shop", fix=True).message
