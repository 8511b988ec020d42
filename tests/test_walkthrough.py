"""The walk-through's commands run, and give the figures that it quotes."""

import os
import re
import runpy
import shlex
import time
from datetime import datetime
from pathlib import Path

import pytest

from tests.support import ROOT, tango, tango_here

PAGE = (ROOT / "docs" / "walkthrough.md").read_text(encoding="utf-8")
# Some commands, and the page from there to the next ones.
STEPS = re.findall(r"```sh\n(.*?)```(.*?)(?=```sh|\Z)", PAGE, re.DOTALL)


def figures(text):
    return re.findall(r"(?<![\d-])\d+(?:,\d{3})*(?:\.\d+)?(?![\d-])", text)


def is_in_order(quoted, printed):
    rest = iter(printed)
    return all(each in rest for each in quoted)


def follow(run):
    checked = 0
    for commands, text in STEPS:
        printed = ""
        for program, *arguments in map(shlex.split, commands.splitlines()):
            if program == "python":
                runpy.run_path(str(ROOT / arguments[0]), run_name="__main__")
                # The file system keeps the real time, and a file's time dates its stock count.
                for path in Path().rglob("*.csv"):
                    os.utime(path, (time.time(), time.time()))
            else:
                printed += run(*arguments).stdout
        outputs = re.findall(r"```text\n(.*?)```", text, re.DOTALL)
        for quoted in map(figures, outputs + re.findall(r"\*\*(.*?)\*\*", text)):
            assert is_in_order(quoted, figures(printed)), f"{quoted} after\n{commands}\n{printed}"
            checked += len(quoted)
    assert checked > 25
    assert "Speckled Mug" in Path("PO-0001.html").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))


def test_it_holds_today():
    follow(tango)


@pytest.mark.parametrize("now", ["2032-02-29 23:30", "2036-07-07 00:30", "2041-12-27 12:00"])
def test_it_holds_on_later_days(now, time_machine):
    time_machine.move_to(datetime.fromisoformat(now).timestamp())
    follow(tango_here)
