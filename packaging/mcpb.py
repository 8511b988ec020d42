"""The .mcpb bundle: Tango's server as a Claude Desktop extension, without the tray."""

import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from project import DESCRIPTION, PUBLISHER, RELEASE, VERSION

from tango_desktop.tray.icon import draw_icon

VALIDATOR = "@anthropic-ai/mcpb@2.1.2"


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


def build_bundle(program: Path) -> Path:
    npx = shutil.which("npx")
    if not npx:
        raise SystemExit("Install Node.js: the .mcpb bundle is checked with its makers' validator.")
    with tempfile.TemporaryDirectory() as scratch:
        write_manifest(Path(scratch), sys.platform)
        subprocess.run([npx, "--yes", VALIDATOR, "validate", Path(scratch, "manifest.json")], check=True)
        return pack(program, Path(scratch))


def write_manifest(folder: Path, platform: str) -> None:
    (folder / "manifest.json").write_text(json.dumps(manifest(platform), indent=2), "utf-8")
    draw_icon(512).save(folder / "icon.png")


def pack(program: Path, described: Path) -> Path:
    """Not `mcpb pack`, which leaves out files by name patterns meant for Node.js projects."""
    target = program.with_name(f"{RELEASE}.mcpb")
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as bundle:
        for path in described.iterdir():
            bundle.write(path, path.name)
        for path in sorted(program.rglob("*")):
            if path.is_file() and path.stem != "tango-tray":
                bundle.write(path, Path("server", path.relative_to(program)))
    return target
