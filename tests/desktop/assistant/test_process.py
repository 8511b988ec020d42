"""With a real `tango serve` child."""

import os
import signal
import subprocess
import sys

import pytest

from tango_desktop.assistant import connection
from tests.desktop.assistant.scripted import KEY, SILENCE, calls, fails, says
from tests.support import TANGO, tango, tango_here


def test_a_stuck_order_is_explained_and_escalated(model, demo, monkeypatch):
    monkeypatch.setenv("TANGO_LLM_KEY", KEY)
    model.will(
        fails(429, Retry_After=0),
        calls("get_fulfillment_status", order_id="ord_pick_002"),
        calls("create_escalation", order_id="ord_pick_002"),
        calls("reset_demo_state"),
        says("It is stuck in picking."),
    )
    done = tango("ask", "why is order ord_pick_002 stuck?")
    assert '> get_fulfillment_status {"order_id": "ord_pick_002"}' in done.stdout
    assert "It is stuck in picking." in done.stdout and model.host in done.stderr
    status, escalation, reset = model.results()
    assert "picking" in status and '"created":true' in escalation and "no terminal" in reset
    assert set(model.keys) == {f"Bearer {KEY}"} and KEY not in done.stdout + done.stderr
    assert "tango ask" in tango_here("activity").stdout


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_ctrl_c_ends_it_quietly(model, demo):
    model.will(SILENCE)
    with subprocess.Popen(
        [*TANGO, "ask", "hello"],
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        asked = model.asked.wait(60)
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=20)
    assert asked and process.returncode == 130 and "Traceback" not in errors


@pytest.mark.parametrize("command", [[sys.executable, "-c", "pass"], ["/no/such/tango"]])
def test_a_server_that_does_not_start(model, monkeypatch, command):
    broken = connection.StdioServerParameters(command=command[0], args=command[1:])
    monkeypatch.setattr(connection, "child", lambda _: broken)
    assert "tango doctor" in tango_here("ask", "hello", code=1).stderr and not model.requests


def test_the_child_gets_the_data_folder_and_no_key(demo, monkeypatch):
    for name in ("TANGO_LLM_KEY", "GROQ_API_KEY", "OPENAI_API_KEY"):
        monkeypatch.setenv(name, KEY)
    child = connection.child([])
    assert child.env["TANGO_DATA_DIR"] == os.environ["TANGO_DATA_DIR"] and KEY not in child.env.values()
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert connection.child(["--read-only"]).args == ["serve", "--read-only"]
