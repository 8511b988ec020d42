import json
import re
import sys
import zipfile

from tests.desktop.tray.steps import ask
from tests.packaging.program import NEEDS_THE_BUILD

pytestmark = NEEDS_THE_BUILD


def test_the_bundle_answers_when_unpacked_without_its_execute_bits(download, home):
    folder = home / "Claude Extensions" / "tango"
    with zipfile.ZipFile(download(".mcpb")) as bundle:
        bundle.extractall(folder)
    manifest = json.loads((folder / "manifest.json").read_text())
    assert manifest["compatibility"]["platforms"] == [sys.platform]
    assert (folder / "server" / "THIRD-PARTY-LICENCES.txt").is_file()
    assert list(folder.rglob("tango_desktop/views/bundles/views.js"))

    launch = manifest["server"]["mcp_config"]
    command, *arguments = (
        w.replace("${__dirname}", str(folder)) for w in [launch["command"], *launch["args"]]
    )
    assert ask({"command": command, "args": arguments})["shop"] == "demo"


def test_everything_shipped_has_its_licence(program):
    text = (program.parent / "THIRD-PARTY-LICENCES.txt").read_text("utf-8")
    _, *parts = re.split(r"(?m)^={78}\n(.+)\n={78}\n", text)
    notices = {
        title.split()[0].lower(): notice for title, notice in zip(parts[::2], parts[1::2], strict=True)
    }

    assert {"python", "mcp", "numpy", "sqlalchemy", "pillow", "pyinstaller", "babel"} <= set(notices)
    assert {"@observablehq/plot", "preact", "zod"} <= set(notices)
    if list(program.parent.glob("_internal/*sqlite3*")):
        assert any("sqlite" in name for name in notices)
    assert "\0" not in text
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in notices["pystray"]
    assert [name for name, notice in notices.items() if not notice.strip()] == []
    assert "MIT" in (program.parent / "LICENSE.txt").read_text()
