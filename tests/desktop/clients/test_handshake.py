import json
import sys

import pytest

from tango_desktop.clients import connect, connect_each, handshake, new_entry
from tango_desktop.clients.handshake import shake_hands
from tango_desktop.clients.models import DoesNotStart, Launch
from tests.desktop.clients.scene import stand_in, state


def test_the_server_gets_a_desktop_programs_bare_environment(tmp_path, monkeypatch, home):
    monkeypatch.setenv("PYTHONPATH", "from-a-shell")
    monkeypatch.setenv("PATH", str(tmp_path))
    launch = stand_in("import os; json.dump([dict(os.environ), os.getcwd()], open(os.environ['TO'], 'w'))")
    launch.env = {"TO": str(tmp_path / "seen.json")}
    assert shake_hands(launch).tool_count == 2
    environment, folder = json.loads((tmp_path / "seen.json").read_text())
    assert "PYTHONPATH" not in environment and str(tmp_path) not in environment["PATH"]
    assert (environment["HOME"], folder) == (str(home), home.anchor)


@pytest.mark.parametrize(
    ("launch", "said"),
    [
        (Launch(command=sys.executable + ".gone"), "cannot be run"),
        (stand_in("sys.exit('No module named tango')"), 'stopped before it answered. It said: "No module'),
        (stand_in(r"sys.stderr.buffer.write('│ Bad option │\n╰──╯'.encode()); sys.exit()"), '"Bad option"'),
        (stand_in(reply='"error": {"message": "no"}'), "refused initialize"),
        (stand_in(after="print('Goodbye')"), 'printed "Goodbye"'),
    ],
)
def test_a_failure_is_named(launch, said):
    with pytest.raises(DoesNotStart, match=said):
        shake_hands(launch)


def test_a_silent_server_is_given_up_on(monkeypatch):
    monkeypatch.setattr(handshake, "START_SECONDS", 0.2)
    with pytest.raises(DoesNotStart, match="did not answer within"):
        shake_hands(stand_in("import time; time.sleep(600)"))


def test_connecting_does_not_claim_success_for_a_command_that_fails(monkeypatch):
    monkeypatch.setattr(new_entry, "serve_launch", lambda _: stand_in("sys.exit('Broken')"))
    outcome = connect("cursor")
    assert not outcome.ok and "Broken" in outcome.message and "tango doctor" in outcome.next_step


def test_clients_that_share_a_command_share_its_check(tmp_path, monkeypatch):
    starts = tmp_path / "starts"
    launch = stand_in(f"open({str(starts)!r}, 'a').write('x')")
    monkeypatch.setattr(new_entry, "serve_launch", lambda _: launch)
    assert [outcome.tool_count for outcome in connect_each(["cursor", "zed", "Cursor"])] == [2, 2]
    assert starts.read_text() == "x" and state("zed").connected
