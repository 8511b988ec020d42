"""Names and places that every part of the build shares."""

import platform
import sys
import tomllib
from pathlib import Path

from tango_core import __version__

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parent
PACKAGES = ("tango_core", "tango_desktop")

VERSION = __version__
PUBLISHER = "The Tango contributors"
DESCRIPTION: str = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["description"]
LICENCES = "THIRD-PARTY-LICENCES.txt"

SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
PROCESSOR = platform.machine().lower().replace("amd64", "x86_64")


def release_name(system: str) -> str:
    return f"tango-{VERSION}-{system}-{PROCESSOR}"


def source_files() -> list[Path]:
    """Every file of Tango's own packages, relative to the project."""
    found = (path for package in PACKAGES for path in (ROOT / package).rglob("*"))
    return sorted(p.relative_to(ROOT) for p in found if p.is_file() and "__pycache__" not in p.parts)


def module_names() -> list[str]:
    """All of them, because Tango imports by name what a command may not need."""
    modules = (path.with_suffix("") for path in source_files() if path.suffix == ".py")
    return [".".join(module.parts).removesuffix(".__init__") for module in modules]


def data_files() -> list[Path]:
    """Alembic reads its scripts from disk, so they ship as files too."""
    return [path for path in source_files() if path.suffix != ".py" or "migrations" in path.parts]
