"""A per-user NSIS installer. Signed when WINDOWS_SIGNING_THUMBPRINT names a certificate in the store."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from project import PUBLISHER, VERSION, release_name

from tango_desktop.tray.icon import draw_icon

TIMESTAMP_SERVER = "http://timestamp.digicert.com"


def build_installer(program: Path) -> Path:
    makensis = shutil.which("makensis") or shutil.which(
        os.path.expandvars(r"%ProgramFiles(x86)%\NSIS\makensis")
    )
    if not makensis:
        raise SystemExit("Install NSIS 3 to build the installer.")
    target = program.with_name(f"{release_name('windows')}-setup.exe")
    with tempfile.TemporaryDirectory() as scratch:
        icon = Path(scratch, "tango.ico")
        draw_icon(256).save(icon)
        values = {"VERSION": VERSION, "PUBLISHER": PUBLISHER, "PROGRAM": program, "ICON": icon, "OUT": target}
        defines = [f"-D{name}={value}" for name, value in values.items()]
        subprocess.run([makensis, "-V2", "-WX", *defines, Path(__file__).with_name("tango.nsi")], check=True)
    _sign(target)
    return target


def sign_program(program: Path) -> None:
    _sign(*program.glob("*.exe"))


def _sign(*files: Path) -> None:
    if thumbprint := os.environ.get("WINDOWS_SIGNING_THUMBPRINT"):
        options = ["/sha1", thumbprint, "/fd", "SHA256", "/tr", TIMESTAMP_SERVER, "/td", "SHA256"]
        subprocess.run(["signtool", "sign", *options, *files], check=True)


BUILDERS = (build_installer,)
