import subprocess
import sys
from collections import Counter
from datetime import UTC, datetime

import time_machine

from tango_core.shops import locations
from tango_desktop import activity
from tango_desktop.activity import Call, recent, record
from tests.support import tango, tango_json


def log_files():
    return list((locations.data_dir() / "activity").iterdir())


def test_a_call_is_kept_with_who_what_when_how_long_and_the_outcome():
    noon = datetime(2026, 3, 1, 12, tzinfo=UTC)
    with time_machine.travel(noon, tick=False):
        record("claude-ai", "find_orders", "demo", 0.01234, "ok")
        record("Zoë's", "nothing", "demo", 2, "error")
    assert recent() == [
        Call(noon, "Zoë's", "nothing", "demo", 2, "error"),
        Call(noon, "claude-ai", "find_orders", "demo", 0.012, "ok"),
    ]


def test_the_log_stays_small_and_keeps_the_latest(monkeypatch):
    monkeypatch.setattr(activity, "FILE_BYTES", 2_000)
    for number in range(300):
        record("x" * 10_000, str(number), "demo", 0, "ok")
    assert sum(file.stat().st_size for file in log_files()) < 2 * (2_000 + 250)
    kept = [int(call.tool) for call in recent(300)]
    assert len(kept) >= 10 and kept == list(range(299, 299 - len(kept), -1))


def test_several_servers_write_at_once_and_lose_nothing():
    source = "import sys; from tango_desktop.activity import record\n"
    source += "for _ in range(300): record(sys.argv[1], 't', 'demo', 0, 'ok')"
    for server in [subprocess.Popen([sys.executable, "-c", source, name]) for name in "abc"]:
        assert server.wait() == 0
    assert Counter(call.client for call in recent(1_000)) == {"a": 300, "b": 300, "c": 300}


def test_damaged_lines_are_passed_over():
    record("a", "first", "demo", 0, "ok")
    [file] = log_files()
    wrong_type = file.read_bytes().replace(b'"seconds": 0', b'"seconds": "soon"')
    file.write_bytes(file.read_bytes() + wrong_type + b'\n[1]\n\xff\n{"at": "2026-')
    record("a", "second", "demo", 0, "ok")
    assert [call.tool for call in recent()] == ["second", "first"]


def test_a_log_that_cannot_be_written_never_fails_a_call():
    (locations.private_dir() / "activity").write_text("in the way")
    assert tango_json("call", "get_low_stock_alerts")["shop"] == "demo"
    assert recent() == []


def test_nothing_is_written_when_nothing_may_persist(home, monkeypatch):
    monkeypatch.setenv("PROJECT_TANGO_PERSIST", "0")
    record("a", "t", "demo", 0, "ok")
    assert list(home.iterdir()) == []


def test_a_failed_call_is_logged_without_its_arguments():
    tango("call", "draft_product_copy", '{"sku": "PRIVATE-1"}', code=1)
    [call] = tango_json("activity", "--json")["calls"]
    assert (call["tool"], call["shop"], call["outcome"]) == ("draft_product_copy", "demo", "error")
    assert b"PRIVATE" not in log_files()[0].read_bytes()


def test_a_clients_name_stays_text():
    record("[red]a\x1b[2J\nb\ud800", "older", "demo", 0, "ok")
    record("c", "newer", "demo", 0, "ok")
    shown = tango("activity").stdout
    assert "[red]a [2J b " in shown and shown.index("newer") < shown.index("older")
