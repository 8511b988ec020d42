"""The watched folder, with real files and shops and a clock that the test moves."""

import os
import sqlite3
import sys
import threading
from contextlib import closing
from unittest.mock import Mock

import pytest

import tango_core
from tango_core.shops import locations, registry, shop_list
from tango_core.shops.first_start import take_first_start
from tango_desktop.tray import app
from tango_desktop.tray.glance import Lookout
from tango_desktop.tray.menu import build_menu
from tango_desktop.tray.news import News
from tango_desktop.tray.watched import files
from tango_desktop.tray.watched.choice import chosen_watch, start_watching
from tango_desktop.tray.watched.record import record_file, take_untold
from tango_desktop.tray.watched.watcher import FolderWatcher
from tests.desktop.tray import steps
from tests.desktop.tray.screen import eventually
from tests.desktop.tray.steps import ORDERS
from tests.support import tango_here

ONE_MORE = "4,2026-03-11,CAP,Cap,1,400.50,EUR\n"
STOCK = "sku,name,stock\nMUG,Mug,40\n"
NOT_AN_EXPORT = "Dear customer\nThank you\n"


class Watcher:
    def __init__(self):
        self.now = 0
        self.watcher = FolderWatcher(lambda: self.now)

    def after(self, seconds):
        self.now += seconds
        if batch := self.watcher.look():
            self.watcher.take_in(batch)
        return take_untold()

    def settle(self):
        return self.after(0) + self.after(files.QUIET_SECONDS)

    def headings(self):
        return [message.heading for message in self.settle()]


@pytest.fixture
def folder(home):
    (home / "Exports").mkdir()
    return home / "Exports"


@pytest.fixture
def shop():
    """It has the first of ORDERS, and its stock from a stock.csv."""
    first = steps.saved("first.csv", "\n".join(ORDERS.split("\n")[:2]))
    tango_core.import_files([first, steps.stock_file(Mug=50, Cap=50)])


@pytest.fixture
def watcher(shop, folder):
    start_watching(folder)
    return Watcher()


def orders(shop="my-shop"):
    return tango_core.open_shop(shop).status().orders


def folder_item():
    return next(item for item in build_menu(Lookout().glance(), Mock()) if item.text.startswith("Watch"))


def questions():
    items = build_menu(Lookout().glance(), Mock())
    listed = [each for item in items if item.text.endswith("your answer") for each in item.items]
    return [item for item in (*items, *listed) if item.text.endswith("?")]


def answer(word, file=""):
    [question] = [item for item in questions() if file in item.text]
    next(item for item in question.items if item.text.startswith(word)).action()


def test_each_version_is_imported_once_also_across_restarts(folder, watcher):
    (file := folder / "orders.csv").write_text(f"{ORDERS}Total,,,,6,,\n")
    before = file.stat().st_mtime_ns
    [message] = watcher.settle()
    assert message.heading == "Imported orders.csv into my-shop"
    assert "Orders: 2 new" in message.text
    assert "orders.csv: skipped 1 row" in message.text
    assert (list(folder.iterdir()), file.stat().st_mtime_ns) == ([file], before)
    assert watcher.settle() == Watcher().settle() == []

    file.write_text(ORDERS + ONE_MORE)
    assert "1 new, 3 unchanged" in Watcher().settle()[0].text


def test_what_was_there_before_is_left_out_until_it_changes(shop, folder):
    (folder / "orders.csv").write_text(ORDERS)
    start_watching(folder)
    assert Watcher().settle() == []
    (folder / "orders.csv").write_text(ORDERS + ONE_MORE)
    start_watching(folder)
    Watcher().settle()
    assert orders() == 4


def test_a_damaged_record_imports_no_old_files(folder, watcher):
    (folder / "orders.csv").write_text(ORDERS)
    watcher.settle()
    record_file().write_text("{")
    assert watcher.settle() == watcher.settle() == []
    (folder / "stock.csv").write_text(STOCK)
    assert watcher.headings() == ["Imported stock.csv into my-shop"]


def test_only_exports_are_taken(folder, watcher):
    (folder / "old.csv").mkdir()
    (folder / "empty.csv").touch()
    unfinished = [f"a.csv{suffix}" for suffix in files.UNFINISHED]
    for name in [".a.csv", "~$a.xlsx", "a.txt", "old.csv/a.csv", *unfinished, "ORDERS.CSV"]:
        (folder / name).write_text(ORDERS)
    assert watcher.headings() == ["Imported ORDERS.CSV into my-shop"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf8_is_imported_once(folder, watcher):
    (folder / os.fsdecode(b"caf\xe9.csv")).write_text(ORDERS)
    assert len(watcher.settle() + Watcher().settle()) == 1
    assert orders() == 3


def test_a_file_waits_until_it_stops_growing_however_old_its_date(folder, watcher):
    for rows in (ORDERS[:70], ORDERS[:100], ORDERS):
        (folder / "orders.csv").write_text(rows)
        os.utime(folder / "orders.csv", (1e9, 1e9))
        assert watcher.after(files.QUIET_SECONDS) == []
    assert watcher.after(files.QUIET_SECONDS - 1) == []
    assert "Orders: 2 new" in watcher.after(1)[0].text


def test_files_wait_for_a_download_and_go_in_as_one(folder, watcher):
    (folder / "orders.csv").write_text(ORDERS)
    for rows in (STOCK[:5], STOCK[:10], STOCK):
        (download := folder / "stock.csv.crdownload").write_text(rows)
        assert watcher.after(files.QUIET_SECONDS) == []
    download.rename(folder / "stock.csv")
    assert watcher.headings() == ["Imported orders.csv, stock.csv into my-shop"]


def test_a_file_that_never_stops_growing_holds_up_no_other_for_long(folder, watcher):
    (folder / "orders.csv").write_text(ORDERS)
    watcher.after(0)
    (folder / "log.csv").write_text("growing")
    assert watcher.after(files.COMPANY_SECONDS)[0].heading == "Imported orders.csv into my-shop"


def test_a_bad_file_blocks_no_other_and_is_reported_once_until_it_changes(folder, watcher):
    (folder / "orders.csv").write_text(ORDERS)
    (folder / "zoo.csv").write_text(NOT_AN_EXPORT)
    [message] = watcher.settle()
    assert message.heading == "Imported 1 of 2 files into my-shop"
    assert message.text.startswith("zoo.csv was not imported into my-shop\nzoo.csv ")
    assert orders() == 3
    assert Watcher().settle() == []

    (folder / "zoo.csv").write_text(ORDERS + ONE_MORE)
    assert watcher.headings() == ["Imported zoo.csv into my-shop"]


def test_many_results_fit_one_message(folder, watcher):
    (folder / "orders.csv").write_text(f"{ORDERS}Total,,,,6,,\n")
    for number in range(6):
        (folder / f"zoo{number}.csv").write_text(NOT_AN_EXPORT)
    [message] = watcher.settle()
    assert "Also not imported: zoo5.csv." in message.text
    assert message.text.endswith("Also imported, with 1 row skipped: orders.csv.")


def test_a_reader_that_crashes_is_reported_once(folder, watcher, monkeypatch):
    monkeypatch.setattr(tango_core, "import_files", Mock(side_effect=KeyError))
    (folder / "orders.csv").write_text(ORDERS)
    [message] = watcher.settle() + watcher.settle()
    assert "tray.log" in message.text


def test_a_busy_shop_is_tried_again(folder, watcher, monkeypatch):
    monkeypatch.setattr("tango_core.shop.LONG_WAIT_SECONDS", 0)
    (folder / "orders.csv").write_text(ORDERS)
    with closing(sqlite3.connect(locations.shop_file("my-shop"))) as other:
        other.execute("BEGIN IMMEDIATE")
        assert watcher.settle() == []
    assert watcher.headings() == ["Imported orders.csv into my-shop"]


def test_files_go_to_the_shop_chosen_at_the_start(folder, watcher):
    tango_core.import_files([steps.stock_file(Mug=50)], shop="other")
    registry.use_shop("other")
    (folder / "orders.csv").write_text(ORDERS)
    watcher.settle()
    assert (orders("my-shop"), orders("other"), registry.active_shop_name()) == (3, 0, "other")


@pytest.mark.parametrize("made_by_the_watcher", [True, False])
def test_a_renamed_shop_is_told_once_and_not_made_again(folder, made_by_the_watcher):
    start_watching(folder)
    watcher = Watcher()
    if made_by_the_watcher:
        (folder / "first.csv").write_text(ORDERS)
        watcher.settle()
        answer("Yes")
    else:
        tango_core.import_files([steps.saved("first.csv", ORDERS)])
    watcher.settle()
    shop_list.rename_shop("my-shop", "stall")
    (folder / "orders.csv").write_text(ORDERS)
    assert watcher.headings() + Watcher().headings() == ["The watched folder's shop is gone"]
    assert registry.shop_names() == ["demo", "stall"]

    shop_list.rename_shop("stall", "my-shop")
    assert watcher.headings() == ["Imported orders.csv into my-shop"]


def test_what_arrived_while_the_shop_was_gone_goes_to_the_one_chosen_next(folder, watcher):
    shop_list.rename_shop("my-shop", "stall")
    (folder / "orders.csv").write_text(ORDERS)
    watcher.settle()
    start_watching(folder, "stall")
    assert watcher.headings() == ["Imported orders.csv into stall"]


def test_a_missing_folder_is_told_once_and_watched_when_it_is_back(folder, watcher):
    (folder / "stock.csv").write_text(STOCK)
    watcher.settle()
    away = folder.rename(folder.with_name("away"))
    assert watcher.headings() + Watcher().headings() == ["The watched folder cannot be read"]
    assert folder_item().text == "Watching Exports for my-shop (paused)"
    assert News().needs_attention(Lookout().glance())

    (away / "orders.csv").write_text(ORDERS)
    away.rename(folder)
    assert watcher.headings() == ["Imported orders.csv into my-shop"]
    assert not News().needs_attention(Lookout().glance())


def test_the_menu_shows_the_folder_and_the_latest_result_and_stops_watching(folder, watcher):
    (folder / "orders.csv").write_text(ORDERS)
    [message] = watcher.settle()
    item = folder_item()
    _, latest, _, stop = item.items
    assert (item.text, latest.action()) == ("Watching Exports for my-shop", message)

    stop.action()
    (folder / "stock.csv").write_text(STOCK)
    assert watcher.settle() == []
    assert folder_item().text == "Watch a folder for exports..."


def test_a_running_watcher_follows_the_command(folder, monkeypatch):
    watcher = Watcher()
    assert watcher.settle() == []
    monkeypatch.chdir(folder)
    assert "a new shop, 'stall'" in tango_here("tray", "--watch", ".", "--shop", "stall").stdout
    monkeypatch.chdir(folder.parent)
    (folder / "orders.csv").write_text(ORDERS)
    assert watcher.headings() == ["Import orders.csv into stall?"]
    tango_here("tray", "--no-watch")
    assert chosen_watch() is None


@pytest.mark.parametrize(
    ("words", "code", "advice"),
    [
        (["--watch", "nowhere"], 1, "cannot be watched"),
        (["--watch", ".", "--shop", "demo"], 1, "takes no imports"),
        (["--watch", ".", "--no-watch"], 2, "either"),
        (["--shop", "stall"], 2, "goes with"),
    ],
)
def test_the_command_refuses_what_cannot_work(folder, monkeypatch, words, code, advice):
    monkeypatch.chdir(folder)
    assert advice in tango_here("tray", *words, code=code).stderr
    assert chosen_watch() is None


def test_the_menu_stays_alive_during_an_import_and_quit_waits_for_it(folder, watcher, monkeypatch):
    take_first_start()
    monkeypatch.setattr(app, "POLL_SECONDS", 0.02)
    monkeypatch.setattr(files, "QUIET_SECONDS", 0)
    (folder / "orders.csv").write_text(ORDERS)
    desktop, stopped, menus = Mock(), threading.Event(), []
    desktop.run = lambda icon, setup: setup(icon)
    desktop.on_main_thread = lambda work: work()
    desktop.new_icon().stop = stopped.set
    tray = app.Tray(desktop)
    monkeypatch.setattr(tray, "_draw", lambda items, _: menus.append([item.text for item in items]))

    with closing(sqlite3.connect(locations.shop_file("my-shop"))) as other:
        other.execute("BEGIN IMMEDIATE")
        tray.run()
        eventually(lambda: menus and "Importing..." in menus[-1])
        tray.quit()
        assert not stopped.wait(0.2)
    assert stopped.wait(60)
    assert orders() == 3
    # Kept for the next start.
    assert [message.heading for message in take_untold()] == ["Imported orders.csv into my-shop"]
