"""The .mcpb bundle: Tango's server as a Claude Desktop extension, without the tray."""

import json
import os
import shutil
import subprocess
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from project import DESCRIPTION, PUBLISHER, VERSION, release_name

from tango_desktop.tray.icon import draw_icon

VALIDATOR = "@anthropic-ai/mcpb@2.1.2"
PLATFORMS = {"linux": "linux", "macos": "darwin", "windows": "win32"}


def manifest(platform: str) -> dict[str, Any]:
    entry_point = "server/tango.exe" if platform == "win32" else "server/tango"
    program = "${__dirname}/" + entry_point
    if platform == "win32":
        launch = {"command": program, "args": ["serve"]}
    else:
        # Claude Desktop drops the execute bit when it unpacks a bundle.
        script = '[ -x "$0" ] || chmod +x "$0"; exec "$0" serve'
        launch = {"command": "/bin/sh", "args": ["-c", script, program]}
    return {
        "manifest_version": "0.3",
        "name": "tango",
        "display_name": "Tango",
        "version": VERSION,
        "description": DESCRIPTION,
        "author": {"name": PUBLISHER},
        "license": "MIT",
        "icon": "icon.png",
        "server": {"type": "binary", "entry_point": entry_point, "mcp_config": launch},
        "tools_generated": True,
        "prompts_generated": True,
        "compatibility": {"platforms": [platform]},
    }


def build_bundle(program: Path, system: str) -> Path:
    npx = shutil.which("npx")
    if not npx:
        raise SystemExit("Install Node.js: the .mcpb bundle is checked with its makers' validator.")
    target = program.with_name(f"{release_name(system)}.mcpb")
    with tempfile.TemporaryDirectory() as scratch:
        described, icon = Path(scratch, "manifest.json"), Path(scratch, "icon.png")
        described.write_text(json.dumps(manifest(PLATFORMS[system]), indent=2), "utf-8")
        draw_icon(512).save(icon)
        subprocess.run([npx, "--yes", VALIDATOR, "validate", described], check=True)
        _pack(target, program, described, icon)
    return target


def _pack(target: Path, program: Path, *at_the_root: Path) -> None:
    """Not `mcpb pack`, which leaves out files by name patterns meant for Node.js projects."""
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as bundle:
        for path in at_the_root:
            bundle.write(path, path.name)
        for path in _files(program):
            if path.stem != "tango-tray":
                bundle.write(path, Path("server", path.relative_to(program)))


def _files(folder: Path) -> Iterator[Path]:
    """Through links, which a zip file cannot be trusted to keep. A macOS build has linked folders."""
    for parent, _, names in os.walk(folder, followlinks=True):
        yield from (Path(parent, name) for name in sorted(names))
