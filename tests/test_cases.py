"""Small shops with their right figures. Each folder in `cases` has its files and a `case.json`:

why     the situation
saved   modification dates to give the files first
run     `tango` commands, in order
ask     tool calls. `expect` maps a path in the reply to its value (`rows.key=MUG.units` picks a row, and
        `rows.length` counts them); `never` is text that the reply must not contain
refused text that the last command's refusal must contain
"""

import json
import os
import shlex
import shutil
from datetime import datetime
from pathlib import Path

import pytest

from tests.support import tango_here

CASES = sorted((Path(__file__).parent / "cases").iterdir())


def at_path(value, path):
    for step in path.split("."):
        if step == "length":
            value = len(value)
        elif "=" in step:
            field, wanted = step.split("=")
            [value] = [row for row in value if row[field] == wanted]
        else:
            value = value[step]
    return value


@pytest.mark.parametrize("folder", CASES, ids=lambda folder: folder.name)
def test_case(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(folder, tmp_path / "files"))
    case = json.loads(Path("case.json").read_text(encoding="utf-8"))
    for name, day in case.get("saved", {}).items():
        os.utime(name, (datetime.fromisoformat(f"{day}T12:00").timestamp(),) * 2)
    *earlier, last = map(shlex.split, case["run"])
    for command in earlier:
        tango_here(*command)
    if "refused" in case:
        assert case["refused"] in tango_here(*last, code=1).stderr
    else:
        tango_here(*last)
    for question in case.get("ask", ()):
        reply = tango_here("call", question["tool"], json.dumps(question.get("arguments", {}))).stdout
        expected = question.get("expect", {})
        assert {path: at_path(json.loads(reply), path) for path in expected} == expected
        assert "never" not in question or question["never"] not in reply
