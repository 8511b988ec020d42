"""What cannot be run here is at least checked."""

import shutil

from tests.packaging.program import run
from tests.support import ROOT, require


def test_the_workflows_pass_actionlint():
    require(shutil.which("actionlint"), "needs actionlint")
    assert run("actionlint", *ROOT.glob(".github/workflows/*.yml")) == ""


def test_the_shell_scripts_pass_shellcheck():
    require(shutil.which("shellcheck"), "needs shellcheck")
    files = (path for path in ROOT.glob("packaging/*/*") if path.is_file())
    assert run("shellcheck", *(path for path in files if path.read_bytes().startswith(b"#!/bin/"))) == ""
