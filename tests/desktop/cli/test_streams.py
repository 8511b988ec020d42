"""Output in any code page, on a full disk and into a closed pipe."""

import os
import subprocess
import sys

import pytest

from tango_core import Buyer
from tango_desktop.display.formats import plain
from tango_desktop.display.widths import fitted
from tests.records import line, order, product, shop_with
from tests.support import TANGO, tango_here

pytestmark = pytest.mark.one_engine
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses /dev/full")


@pytest.fixture(autouse=True)
def shop():
    shop_with(
        product("Ł", stock=1, cost=2, title="Łyżka"),
        product("R", stock=1, title="\u202eMug"),
        order(1, "2025-01-05", line("Ł"), line("R"), buyer=Buyer(id="7", name="Łukasz")),
    )


def run(*arguments, stdout=subprocess.PIPE, env=None, **options):
    return subprocess.run(
        [*TANGO, *arguments], stdout=stdout, stderr=subprocess.PIPE, env=os.environ | (env or {}), **options
    )


@pytest.mark.parametrize(
    "env", [{"PYTHONIOENCODING": "cp1252"}, {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}]
)
def test_a_pipe_gets_utf_8(env):
    done = run("report", "--group-by", "customer", "--csv", env=env)
    assert done.returncode == 0
    assert "Łukasz" in done.stdout.decode()


@linux_only
@pytest.mark.parametrize("command", [["--version"], ["--help"], ["report", "--group-by", "product"]])
def test_a_full_disk_is_one_sentence(command):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        done = run(*command, stdout=full, text=True)
    assert done.returncode == 1
    assert len(done.stderr.splitlines()) == 1
    assert "No space left on device" in done.stderr


@pytest.mark.parametrize("command", [["--help"], ["report", "--group-by", "product", "--json"]])
def test_a_closed_pipe_is_silent(command):
    reading, writing = os.pipe()
    os.close(reading)
    done = run(*command, stdout=writing)
    os.close(writing)
    assert done.stderr == b""


@linux_only
def test_the_server_ends_with_one_sentence_too():
    with open("/dev/full", "w") as full:  # noqa: PTH123
        done = run("serve", stdout=full, text=True, input='{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("form", [[], ["--csv"]])
def test_a_direction_mark_in_a_stored_name_is_not_printed(form):
    printed = tango_here("report", "--group-by", "product", *form).stdout
    assert "Mug" in printed
    assert "\u202e" not in printed


def test_a_cut_name_in_the_dashboard_stays_fenced():
    assert fitted(plain("\u202bחולצה כחולה"), 6, right=False) == "\u200eחולצה…\u200e"
