"""Which libraries ship. The tray uses the desktop's own GTK 3, and so has its theme and input methods."""

import subprocess
import sys
from pathlib import Path
from typing import Any

from PyInstaller.depend.bindepend import get_imports

# A desktop has GTK, but often not its Python bindings or the tray library.
TRAY_LIBRARIES = ("libgirepository-", "libayatana-", "libdbusmenu-")
# Every system has these, and an older copy of ours would break its newer GTK.
BASE_LIBRARIES = ("libstdc++.", "libgcc_s.", "libz.")
GTK_RUNTIME_HOOKS = ("pyi_rth_gtk", "pyi_rth_gio", "pyi_rth_glib", "pyi_rth_gdkpixbuf")
GTK_FOLDERS = ("share/", "lib/gdk-pixbuf", "gio_modules/")


def rely_on_the_desktop(analysis: Any) -> None:
    """Takes GTK, and all that only GTK needs, out of what PyInstaller collected."""
    needed = {
        Path(library).name
        for name, source, kind in analysis.binaries
        if (kind == "EXTENSION" and not name.startswith("gi/")) or name.startswith("libpython")
        for library, _ in get_imports(source)
    }

    def ships(name: str, kind: str) -> bool:
        # Links are PyInstaller's shortcuts to wheels' libraries, which find each other without them.
        if kind == "SYMLINK" or name.startswith(GTK_FOLDERS + BASE_LIBRARIES):
            return False
        from_the_system = kind == "BINARY" and "/" not in name
        return not from_the_system or name in needed or name.startswith(("libpython", *TRAY_LIBRARIES))

    def source_of(name: str, found: str) -> str:
        # Where Python and GTK each have a library of one name, only Python's is sure to suit both.
        pythons_own = Path(sys.base_prefix, "lib", name)
        return str(pythons_own) if name in needed and pythons_own.exists() else found

    analysis.binaries = [(n, source_of(n, s), kind) for n, s, kind in analysis.binaries if ships(n, kind)]
    analysis.datas = [entry for entry in analysis.datas if ships(entry[0], entry[2])]
    analysis.scripts = [entry for entry in analysis.scripts if entry[0] not in GTK_RUNTIME_HOOKS]
    if not any("AppIndicator" in name for name, _, _ in analysis.datas):
        raise SystemExit("The tray would have no menu. Install what docs/developing.md lists for a build.")


def strip_python(program: Path) -> None:
    """Python's debugging symbols are 9 MB of the download. Wheels' libraries can break when stripped."""
    files = [*program.glob("_internal/libpython*"), *program.glob("_internal/python3*/lib-dynload/*.so")]
    subprocess.run(["strip", "--strip-debug", *files], check=True)
