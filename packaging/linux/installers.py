"""A .deb for /opt/tango, and an archive that installs into the home folder without root."""

import filecmp
import os
import platform
import shutil
import subprocess
import tempfile
from pathlib import Path

from project import DESCRIPTION, LICENCES, PUBLISHER, VERSION, release_name

from tango_desktop.tray.icon import draw_icon

RELEASE = release_name("linux")
HERE = Path(__file__).parent
DEBIAN_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}
# Debian's form wants an address. The project has none, so the default is one that cannot exist.
MAINTAINER = os.environ.get("DEB_MAINTAINER") or f"{PUBLISHER} <nobody@tango.invalid>"


def build_archive(program: Path) -> Path:
    target = program.with_name(f"{RELEASE}.tar.gz")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, RELEASE)
        _stage(program, folder / "tango")
        _copy_script("install.sh", folder)
        _copy_script("uninstall.sh", folder / "tango")
        shutil.copy(HERE / "tango.desktop", folder)
        _make_readable(folder)
        options = ["--owner=0", "--group=0", "--gzip"]
        subprocess.run(["tar", *options, "-cf", target, "-C", scratch, RELEASE], check=True)
    return target


def build_deb(program: Path) -> Path:
    if not shutil.which("dpkg-deb"):
        raise SystemExit("Install dpkg to build the .deb.")
    target = program.with_name(f"{RELEASE}.deb")
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        _stage(program, root / "opt/tango")
        for folder in ("DEBIAN", "usr/bin", "usr/share/applications", "usr/share/doc/tango-desktop"):
            (root / folder).mkdir(parents=True)
        (root / "usr/bin/tango").symlink_to("/opt/tango/tango")
        shutil.copy(HERE / "tango.desktop", root / "usr/share/applications")
        (root / "usr/share/doc/tango-desktop/copyright").write_text(
            f"{(program / 'LICENSE.txt').read_text()}\nFor included software, see /opt/tango/{LICENCES}.\n"
        )
        (root / "DEBIAN/control").write_text(_control(root))
        for script in ("postinst", "prerm"):
            _copy_script(script, root / "DEBIAN")
        _make_readable(root)
        options = ["--root-owner-group", "-Zxz", "-z1"]
        subprocess.run(["dpkg-deb", *options, "--build", root, target], check=True)
    return target


def _control(root: Path) -> str:
    kilobytes = subprocess.run(["du", "-sk", root], capture_output=True, text=True, check=True).stdout
    return f"""Package: tango-desktop
Version: {VERSION}
Architecture: {DEBIAN_ARCHITECTURES[platform.machine()]}
Maintainer: {MAINTAINER}
Installed-Size: {kilobytes.split()[0]}
Depends: libc6 (>= {platform.libc_ver()[1]}), libgcc-s1, libstdc++6, zlib1g
Recommends: libgtk-3-0t64 | libgtk-3-0
Suggests: gnome-shell-extension-appindicator
Section: utils
Priority: optional
Description: shop database and MCP server for online merchants
 {DESCRIPTION}
"""


def _stage(program: Path, folder: Path) -> None:
    shutil.copytree(program, folder, symlinks=True)
    draw_icon(256).save(folder / "tango.png")
    # On Linux the two executables differ only in name. A hard link saves a fifth of the download.
    if filecmp.cmp(folder / "tango", folder / "tango-tray", shallow=False):
        (folder / "tango-tray").unlink()
        (folder / "tango-tray").hardlink_to(folder / "tango")


def _copy_script(name: str, folder: Path) -> None:
    Path(shutil.copy(HERE / name, folder)).chmod(0o755)


def _make_readable(folder: Path) -> None:
    """Whatever the builder's umask was."""
    subprocess.run(["chmod", "-R", "u+w,go-w,a+rX", folder], check=True)


BUILDERS = (build_archive, build_deb)
