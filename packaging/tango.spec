# One folder with two executables: `tango` (console) and `tango-tray` (windowed). Run by build.py.

import os
import sys
from pathlib import Path

from PyInstaller.utils.hooks import copy_metadata

sys.path.insert(0, SPECPATH)

from licences import write_licences
from project import LICENCES, PACKAGING, ROOT, VERSION, data_files, module_names

from tango_desktop.tray.icon import draw_icon
from tango_desktop.tray.login import APP_ID

# Libraries mention these in code that Tango never runs.
UNUSED = [
    *("hypothesis", "mypy", "pytest", "_pytest", "setuptools", "pkg_resources", "tkinter", "readline"),
    *("pydantic.mypy", "pydantic.v1.mypy", "numpy.f2py", "numpy.testing", "cairo", "gi._gi_cairo"),
    *("PIL._imagingcms", "PIL._imagingft", "PIL._imagingtk"),
    *("sqlalchemy.orm", "sqlalchemy.ext.asyncio", "sqlalchemy.testing", "pydoc_data"),
    *(f"pyarrow.{name}" for name in ("acero", "cuda", "dataset", "flight", "fs", "parquet", "substrait")),
    *("pandas", "pyarrow.interchange", "pyarrow.pandas_compat"),
]

analysis = Analysis(
    [str(PACKAGING / "launcher.py")],
    pathex=[str(ROOT)],
    hiddenimports=module_names(),
    datas=[(str(ROOT / path), str(path.parent)) for path in data_files()] + copy_metadata("tango-desktop"),
    hookspath=[str(PACKAGING / "hooks")],
    hooksconfig={"gi": {"icons": [], "themes": [], "languages": []}},
    # DuckDB, the `files` extra, would add 25 MB to each download.
    excludes=[*UNUSED, "duckdb"],
)
if sys.platform == "linux":
    from linux.libraries import rely_on_the_desktop, strip_python

    rely_on_the_desktop(analysis)

licences = Path(workpath, LICENCES)
shipped = analysis.pure + analysis.scripts + analysis.binaries + analysis.datas
write_licences(licences, [Path(source) for _, source, _ in shipped if source])
icon = Path(workpath, "tango.png")
draw_icon(1024).save(icon)

archive = PYZ(analysis.pure)
executables = [
    EXE(
        archive,
        analysis.scripts,
        [("X utf8", None, "OPTION")],
        name=name,
        console=console,
        exclude_binaries=True,
        icon=None if sys.platform == "linux" else str(icon),
        codesign_identity=os.environ.get("MACOS_SIGNING_IDENTITY") or None,
        entitlements_file=str(PACKAGING / "macos" / "entitlements.plist"),
    )
    for name, console in (("tango", True), ("tango-tray", False))
]
folder = COLLECT(
    *executables, analysis.binaries, analysis.datas, [(LICENCES, str(licences), "DATA")], name="tango"
)

if sys.platform == "linux":
    strip_python(Path(folder.name))
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Tango.app",
        icon=str(icon),
        bundle_identifier=APP_ID,
        version=VERSION,
        info_plist={"CFBundleExecutable": "tango-tray", "LSBackgroundOnly": False, "LSUIElement": True},
    )
