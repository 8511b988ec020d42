"""A wheel and a git URL, installed outside the checkout. Their dependencies come from this environment."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT, require

PIP = [sys.executable, "-m", "pip", "--quiet"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_runs(route, tmp_path):
    require(
        subprocess.run([*PIP, "--version"], capture_output=True).returncode == 0, "pip is not installed here"
    )
    if route == "git":
        require(shutil.which("git") and (ROOT / ".git").exists(), "this is not a git checkout")
        source = f"git+{ROOT.as_uri()}"
    else:
        subprocess.run([*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path, ROOT], check=True)
        [source] = tmp_path.glob("*.whl")
    site = tmp_path / "site"
    subprocess.run([*PIP, "install", *OFFLINE, "--no-compile", "--target", site, source], check=True)

    def run(*command):
        environment = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.check_output([sys.executable, *command], cwd=tmp_path, env=environment, text=True)

    assert str(site) in run("-c", "import tango_core; print(tango_core.__file__)")
    assert json.loads(run("-m", "tango_desktop", "status", "--json"))["products"] == 60
    run("-m", "tango_desktop", "report", "--html", "sales.html")
    assert (site / "tango_desktop/views/bundles/bridge.js").is_file()
    assert list(site.glob("tango_core/store/migrations/versions/0001*"))
