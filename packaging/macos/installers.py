"""A disk image with the menu-bar app. Signed when MACOS_SIGNING_IDENTITY names a certificate."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from project import LICENCES, release_name


def build_disk_image(program: Path) -> Path:
    target = program.with_name(f"{release_name('macos')}.dmg")
    with tempfile.TemporaryDirectory() as scratch:
        volume = Path(scratch, "Tango")
        # ditto keeps the links and attributes that the app's signature covers.
        subprocess.run(["ditto", program.with_name("Tango.app"), volume / "Tango.app"], check=True)
        (volume / "Applications").symlink_to("/Applications")
        shutil.copy(Path(__file__).with_name("uninstall.command"), volume / "Uninstall Tango.command")
        shutil.copy(program / "LICENSE.txt", volume)
        shutil.copy(program / LICENCES, volume)
        options = ["-volname", "Tango", "-format", "UDZO", "-fs", "HFS+", "-ov"]
        subprocess.run(["hdiutil", "create", *options, "-srcfolder", volume, target], check=True)
    if identity := os.environ.get("MACOS_SIGNING_IDENTITY"):
        subprocess.run(["codesign", "--sign", identity, "--timestamp", target], check=True)
    return target


BUILDERS = (build_disk_image,)
