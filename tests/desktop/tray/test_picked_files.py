"""Files from the tray's picker, and the first start that offers it."""

from contextlib import nullcontext
from unittest.mock import Mock

import pytest

import tango_core
from tango_core.shops import registry
from tango_desktop.clients import client_states, find_client
from tango_desktop.errands import Errand, take_errand
from tango_desktop.tray import actions
from tango_desktop.tray.picked import PickedFiles
from tango_desktop.tray.welcome import Welcome
from tests.desktop.tray import steps


class Merchant:
    def __init__(self):
        self.told, self.notified, self.asked = [], [], []
        self.picked = PickedFiles(nullcontext, self.told.append, self.notified.append)

    def picks(self, text):
        self.picked.take([steps.saved("orders.csv", text)])
        return self

    def clicks(self, text):
        [question] = self.picked.items()
        next(item for item in question.items if item.text.startswith(text)).action()

    def starts(self, *answers, files=()):
        def ask(question, text):
            self.asked.append(f"{question} {text}")
            return answers[len(self.asked) - 1]

        desktop = Mock(ask=ask, choose_files=lambda: list(files))
        Welcome(desktop, self.picked, lambda action: self.told.append(action())).offer_a_shop()
        return self


@pytest.fixture(autouse=True)
def terminal(monkeypatch):
    monkeypatch.setattr(actions, "open_in_terminal", opened := Mock())
    return opened


def test_an_import_says_what_came_in_and_what_it_left_out():
    [message] = Merchant().picks(f"{steps.ORDERS}Total,,,,6,,\n").told
    assert message.heading == "Imported into my-shop"
    assert "Orders: 3 new" in message.text and "orders.csv: skipped 1 row" in message.text


def test_questions_follow_each_other_in_the_menu_until_the_file_is_in():
    merchant = Merchant().picks(steps.UNCLEAR)
    assert merchant.told[0].heading == "orders.csv: What does the status '7' mean?"
    assert "Row 2  ·  order_id 1  ·  name Mug for (email)" in merchant.told[0].text
    merchant.clicks("A sale:")
    merchant.clicks("No sale: cancelled")
    merchant.clicks("Day first: 1 Feb 2026 · 3 Feb 2026")
    assert registry.shop_names() == ["demo"]
    merchant.clicks("Euros")
    assert merchant.told[-1].heading == "Imported into my-shop" and merchant.picked.items() == []
    assert len(merchant.notified) == 3 and "Mug" not in repr(merchant.notified)
    assert steps.sales_totals() == (10, "EUR", "2026-02-03")


def test_a_second_click_on_a_menu_that_is_behind_answers_nothing():
    merchant = Merchant().picks(steps.UNCLEAR)
    choice = next(item for item in merchant.picked.items()[0].items if item.action)
    choice.action(), choice.action()
    assert "'Muster'" in merchant.picked.items()[0].text
    merchant.clicks("Leave it out")
    assert (merchant.picked.items(), registry.shop_names()) == ([], ["demo"])


def test_columns_and_typed_answers_go_on_in_the_dashboard(home, terminal):
    assert Merchant().picks(steps.GERMAN).picked.items() == []
    assert (take_errand(), take_errand()) == (Errand((home / "orders.csv",)), None)

    merchant = Merchant().picks("order_id,date,sku,quantity,price\n1,01/02/2026,MUG,1,5\n")
    merchant.clicks("Month first")
    merchant.clicks("Another currency")
    assert [each.value for each in take_errand().answers] == ["mdy"] and terminal.call_count == 2


def test_the_first_start_waits_for_an_answer_and_connects_only_the_client_that_got_a_yes():
    for name in ("claude-desktop", "cursor"):
        find_client(name).config_files()[0].parent.mkdir(parents=True)
    file = steps.saved("orders.csv", steps.ORDERS.replace(",currency", "").replace(",EUR", ""))
    merchant = Merchant().starts(True, False, True, files=[file])
    assert len(merchant.asked) == 1
    merchant.clicks("Euros")
    assert "Found on this computer: Claude Desktop, Cursor." in merchant.asked[1]
    assert [each.name for each in client_states() if each.connected] == ["cursor"]
    assert merchant.told[-1].heading == "Ask Cursor about my-shop"
    assert merchant.told[-1].text.split("\n\n") == tango_core.open_shop().first_questions().questions


def test_a_link_goes_on_in_the_dashboard():
    assert Merchant().starts(False, True).told == []
    assert take_errand() == Errand(is_first_start=True)
