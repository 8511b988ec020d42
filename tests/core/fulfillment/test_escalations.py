from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from sqlalchemy.exc import IntegrityError

from tango_core import BadRequest, NotAllowed
from tango_core.fulfillment.models import Resolution
from tango_core.shops.backups import back_up
from tango_core.shops.restore import restore
from tango_core.store import tables
from tests.calls import ask, notes, serving
from tests.records import order, shop_with

LATE = order(1, "2026-03-01", status="pending", payment_status="paid")


@pytest.fixture
def shop():
    return shop_with(LATE, order(2, "2026-03-10"))


def test_an_order_without_a_fault_is_blocked_and_nothing_is_written(shop):
    before = shop.revision()
    with pytest.raises(NotAllowed, match="blocked"):
        ask("create_escalation", order_id="2")
    assert shop.revision() == before


def test_a_second_call_returns_the_first_escalation(shop):
    first, before = ask("create_escalation", order_id="1", reason="Rang twice"), shop.revision()
    second = ask("create_escalation", order_id="#1", reason="Other")
    assert (first["created"], second["created"], shop.revision()) == (True, False, before)
    assert second["escalation"] == first["escalation"] and first["escalation"]["reason"] == "Rang twice"


@pytest.mark.one_engine
def test_servers_racing_make_one_escalation(shop):
    with ExitStack() as stack, ThreadPoolExecutor(3) as pool:
        servers = list(pool.map(stack.enter_context, [serving() for _ in range(3)]))
        replies = list(pool.map(lambda server: server.ask("create_escalation", order_id="1"), servers))
    assert sorted(reply["created"] for reply in replies) == [False, False, True]
    assert len(shop.escalations().escalations) == 1


def test_the_database_itself_refuses_a_second_open_one(shop):
    ask("create_escalation", order_id="1")
    columns = ", ".join(tables.escalations.c.keys()[1:])
    with pytest.raises(IntegrityError, match=r"(?i)unique"), shop._database.writing() as connection:
        connection.exec_driver_sql(
            f"INSERT INTO escalations (id, {columns}) SELECT 9, {columns} FROM escalations"
        )


def test_resolving_keeps_the_note_and_undoes(shop):
    ask("create_escalation", order_id="1")
    shop.resolve_escalation(Resolution(order_id="esc-0001", note="Sent by hand"))
    assert ask("get_order", order_id="1")["timeline"][-1]["detail"] == "ESC-0001, Sent by hand"
    with pytest.raises(BadRequest, match="no open escalation"):
        shop.resolve_escalation(Resolution(order_id="1", note="Again"))

    assert escalate() == "ESC-0002"
    for statuses in (["resolved"], ["open"], []):
        shop.undo()
        assert [each.status for each in shop.escalations().escalations] == statuses


def test_an_escalation_outlives_imports_and_is_mentioned_once_the_order_ships(shop):
    ask("create_escalation", order_id="1")
    shop_with(LATE, order(3, "2026-03-11"))
    assert ask("list_flagged_orders")["orders"][0]["escalationId"] == "ESC-0001"
    shop_with(order(1, "2026-03-01", status="shipped", payment_status="paid"))
    assert "Escalated, but not on this list now: 1" in notes(ask("list_flagged_orders"))


def escalate():
    return ask("create_escalation", order_id="1")["escalation"]["id"]


def test_an_undone_id_is_not_given_out_again(shop):
    for expected in ("ESC-0001", "ESC-0002", "ESC-0003"):
        assert escalate() == expected
        shop.undo()


def test_a_restore_gives_no_id_out_again(shop):
    backup = back_up("mine")
    for first, second in (("ESC-0001", "ESC-0002"), ("ESC-0003", "ESC-0004")):
        assert escalate() == first
        shop.undo()
        assert escalate() == second
        restore(backup, "mine")
