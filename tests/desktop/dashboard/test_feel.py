"""Other processes, odd text, empty and broken shops."""

import asyncio
import csv
import os
import sys

import pytest
from rich.cells import cell_len
from textual.events import Key

from tango_core import Shop
from tango_core.shops import locations, registry
from tango_desktop.dashboard.dialogs.file_picker import dropped_paths
from tests.calls import ask
from tests.desktop.dashboard.pilot import SMALL, dashboard
from tests.records import line, order, product, shop_with
from tests.support import TANGO, tango
from tests.terminal import terminal

pytestmark = pytest.mark.anyio
ODD = ["[red]x[/]", "[/nope] \x1b[2J\x07bell", "👩‍👩‍👧 ❤️ family", "漢字のマグ", "=1+1", "\u202eflip"]
TOUR = "2 right 4 c escape enter e escape 5 enter escape right 6 3"


async def test_a_change_from_elsewhere_appears_and_the_cursor_keeps_its_row():
    async with dashboard("orders") as merchant:
        await merchant.press("right", "down", "down")
        before = merchant.row
        ask(
            "simulate_order_placement",
            customer_name="Ada Lovelace",
            items=[{"product_id": "prod_001", "quantity": 1}],
        )
        await merchant.sees("Ada Lovelace")
        assert merchant.row == before
        await merchant.press("end")
        assert "4,001 of 4,001" in merchant.text and merchant.row.placed_at < "2024-04"

        await merchant.press("enter")
        shop_with(order(1, "2026-03-01"))
        await merchant.sees("mine")
        assert "DEMO" not in merchant.text and "Timeline" not in merchant.text


async def test_odd_text_stays_plain_and_aligned(home):
    shop_with(
        *(product(f"S{at}", 5, 0, 1, title=name, vendor=name, category=name) for at, name in enumerate(ODD)),
        *(
            order(
                f"{name}{day}", f"2026-03-{day:02}", line(f"S{at}", name=name), customer=name, status=status
            )
            for at, name in enumerate(ODD)
            for day, status in [(1, "pending"), (8, "shipped"), (15, "shipped")]
        ),
    )
    async with dashboard(size=SMALL) as merchant:
        for key in TOUR.split():
            await merchant.press(key)
            assert not {"\x1b", "\x07", "\u202e", "\u200d"} & set(merchant.text), key
        rows = [text for text in merchant.lines if "$5.00" in text]
        assert len(rows) == len(ODD) and len({cell_len(text.partition("$5.00")[0]) for text in rows}) == 1
        assert "[red]x[/]" in merchant.text and "漢字のマグ" in merchant.text
        await merchant.press("x")
        await merchant.submit(path=home / "odd.csv")
    assert "'=1+1" in [
        row["Product"] for row in csv.DictReader((home / "odd.csv").open(encoding="utf-8-sig"))
    ]


async def test_an_empty_view_says_what_would_fill_it():
    shop_with(product("MUG"))
    async with dashboard(size=SMALL) as merchant:
        for key, words in [
            ("1", "no whole day of orders"),
            ("2", "No orders yet"),
            ("4", "inventory export"),
            ("6", "No orders"),
        ]:
            await merchant.press(key)
            assert words in merchant.text and "$0.00" not in merchant.text


async def test_a_damaged_shop_is_a_message_and_another_can_be_chosen():
    shop_with(order(1, "2026-03-01"))
    locations.shop_file("mine").write_text("not a database" * 500)
    async with dashboard() as merchant:
        assert "cannot be opened" in merchant.lines[0] and "damaged" in merchant.told
        await merchant.press("down", "enter", "1")
        assert registry.active_shop_name() == "demo" and "Best sellers" in merchant.text


async def test_an_unexpected_error_is_a_message(monkeypatch, caplog):
    monkeypatch.setattr(Shop, "briefing", lambda *_: 1 / 0)
    async with dashboard() as merchant:
        assert "Something went wrong" in merchant.text and "Best sellers" in merchant.text
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()


async def test_sorting_by_key_and_by_heading(demo):
    stocks = sorted(each.inventory_count for each in demo.catalogue() if each.inventory_count is not None)
    async with dashboard() as merchant:
        await merchant.press("3")
        await merchant.click("Stock")
        assert merchant.row.stock == stocks[-1]
        await merchant.press("S")
        assert merchant.row.stock == stocks[0]


@pytest.mark.skipif(sys.platform == "win32", reason="these are POSIX terminals' spellings")
def test_dropped_paths_as_terminals_type_them(home):
    paths = [home / "it's one.csv", home / "two.csv"]
    for path in paths:
        path.touch()
    escaped = str(paths[0]).replace("'", "\\'").replace(" ", "\\ ")
    for typed in (f'"{paths[0]}" {paths[1]}', f"{escaped} {paths[1]} ", "\n".join(map(str, paths))):
        assert dropped_paths(typed) == paths
    assert dropped_paths("\r\n".join(path.as_uri() for path in paths)) == paths
    assert dropped_paths("just some words " * 100) == dropped_paths("\0") == dropped_paths("") == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_the_dashboard_even_without_colour_and_a_pipe_the_status():
    assert "Order lines" in tango().stdout
    with terminal(TANGO, os.environ | {"NO_COLOR": "1"}) as screen:
        screen.skip_the_first_start()
        screen.wait_for("Best sellers", "to order")
        assert b"38;5;209" not in screen.written and b"38;2;245;137;61" not in screen.written
        screen.press("q")
        assert screen.exit_code() == 0


async def test_keys_faster_than_the_screens_can_open():
    async with dashboard(size=SMALL) as merchant:
        for key in "2 3 enter 4 6 1 enter 3 enter enter 5".split() * 3:  # noqa: SIM905
            merchant.app.post_message(Key(key, None))
            await asyncio.sleep(0.03)
        await merchant.press("5", "slash")
        await merchant.click("Escalations")
        assert "ESC-0001" in merchant.text and "Resolution" in merchant.text and not merchant.told


async def test_what_was_cleared_does_not_come_back_with_a_sort():
    async with dashboard("sales", SMALL) as merchant:
        await merchant.press("right", "c", "end", "enter", "s")
        assert "Choose a period and a comparison" in merchant.text and "Number of orders" not in merchant.text


async def test_an_error_in_a_key_is_a_message(monkeypatch, caplog):
    monkeypatch.setattr("tango_desktop.dashboard.screens.page.help_for", lambda _: 1 / 0)
    async with dashboard() as merchant:
        await merchant.press("question_mark", "escape", "3")
        assert "Something went wrong" in merchant.told and merchant.app.screen.SECTION == "products"
    caplog.clear()
