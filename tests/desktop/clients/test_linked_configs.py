"""A config is whole under each of its names, wherever a change to it stops."""

import json
import os
import subprocess
import sys

import pytest

from tango_desktop.clients.files import replace_file

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses fork and resource limits")
SHORT, LONG = {"a": 1}, {"servers": ["x" * 50] * 400}
# Stops before the nth line of files.py that runs, for each n in turn.
KILLED_AT_EACH_LINE = """
import itertools, json, os, sys
from pathlib import Path
from tango_desktop.clients import files

folder, old, new = Path(sys.argv[1]), sys.argv[2], sys.argv[3]
for last in itertools.count():
    (here := folder / str(last)).mkdir()
    (here / "twin.json").write_text(old)
    getattr(here / "mcp.json", sys.argv[4])(here / "twin.json")
    if not os.fork():
        lines = itertools.count()
        def trace(frame, event, _):
            if frame.f_code.co_filename == files.__file__:
                return os._exit(9) if next(lines) == last else trace
        sys.settrace(trace)
        files.replace_file(here / "mcp.json", new.encode())
        os._exit(0)
    if not os.wait()[1]:
        break
"""


@pytest.mark.parametrize("link", ["hardlink_to", "symlink_to"])
@pytest.mark.parametrize(("old", "new"), [(SHORT, LONG), (LONG, SHORT)])
def test_a_kill_at_any_step_leaves_the_old_or_the_new(tmp_path, link, old, new):
    texts = json.dumps(old), json.dumps(new)
    subprocess.run([sys.executable, "-c", KILLED_AT_EACH_LINE, tmp_path, *texts, link], check=True)
    folders = list(tmp_path.iterdir())
    assert len(folders) > 15
    for folder in folders:
        assert (folder / "mcp.json").read_text() in texts
        assert json.loads((folder / "twin.json").read_text()) in (old, new)
        replace_file(folder / "mcp.json", texts[1].encode())
        assert sorted(each.name for each in folder.iterdir()) == ["mcp.json", "twin.json"]
        assert (folder / "twin.json").read_text() == texts[1]


def test_a_disk_that_fills_leaves_the_old_bytes_and_the_link(tmp_path):
    import resource

    (config := tmp_path / "mcp.json").write_text(json.dumps(SHORT))
    os.link(config, twin := tmp_path / "twin.json")
    limit = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1_000, limit[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            replace_file(config, json.dumps(LONG).encode())
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    assert config.read_text() == json.dumps(SHORT)
    assert config.samefile(twin)
    assert len(list(tmp_path.iterdir())) == 2
