"""The licences of everything in the build, traced from the files that ship."""

import json
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import distributions
from pathlib import Path

LICENCE_FILE = re.compile(r"(LICEN[CS]E|COPYING|NOTICE)(?!.*\.pyc?$)", re.IGNORECASE)
RULE = "=" * 78
PREFACE = """Tango includes the software below, unmodified. The source of each part is available from its
publisher, and that of the system libraries from the distribution Tango was built on.
To use your own version of a part under the GPL or LGPL, replace its library in this program's
folder, or install your version and rebuild Tango from source with `python packaging/build.py`.
"""

Notice = tuple[str, str]


def write_licences(target: Path, shipped: Iterable[Path]) -> None:
    files = {path.resolve() for path in shipped}
    notices = dict(
        [_python(), *_wheels(files), *_scripts(files), *_conda_packages(files), *_debian_packages(files)]
    )
    parts = (f"{RULE}\n{title}\n{RULE}\n\n{text.strip()}\n" for title, text in sorted(notices.items()))
    target.write_text("\n".join([PREFACE, *parts]), "utf-8")


def _read(paths: Iterable[Path]) -> str:
    texts = (
        path for path in paths if path.is_file() and path.suffix.lower() not in (".docx", ".pdf", ".rtf")
    )
    return "\n\n".join(path.read_text("utf-8", "replace") for path in texts)


def _python() -> Notice:
    folders = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    return f"Python {platform.python_version()}", _read(p for f in folders for p in f.glob("LICENSE*"))


def _wheels(shipped: set[Path]) -> Iterator[Notice]:
    for wheel in distributions():
        home = Path(str(wheel.locate_file(""))).resolve()
        files = [home / file for file in wheel.files or ()]
        if shipped.intersection(files):
            texts = _read(file for file in files if LICENCE_FILE.match(file.name))
            declared = wheel.metadata.get_all("License-Expression") or wheel.metadata.get_all("License", [])
            yield f"{wheel.name} {wheel.version}", texts or "\n".join(declared)


def _scripts(shipped: set[Path]) -> Iterator[Notice]:
    """The JavaScript libraries inside the views, as `views/build.js` listed them."""
    for path in shipped:
        if path.name.endswith(".licences.txt"):
            _, *parts = re.split(r"(?m)^## (.+ \d+\.\d+\.\d+)$", path.read_text("utf-8"))
            yield from zip(parts[::2], parts[1::2], strict=True)


def _conda_packages(shipped: set[Path]) -> Iterator[Notice]:
    """OpenSSL, SQLite and the like, where they came from conda-forge."""
    folders = {folder for path in shipped for folder in path.parents}
    for record in (record for folder in folders for record in folder.glob("conda-meta/*.json")):
        prefix, package = record.parents[1], json.loads(record.read_text("utf-8"))
        if package["name"] != "python" and any((prefix / f).resolve() in shipped for f in package["files"]):
            texts = _read(sorted(Path(package["extracted_package_dir"], "info", "licenses").rglob("*")))
            yield f"{package['name']} {package['version']}", texts or package["license"]


def _debian_packages(shipped: set[Path]) -> Iterator[Notice]:
    libraries = [path for path in shipped if path.is_relative_to("/usr/lib") and path.suffix != ".py"]
    if not libraries or not shutil.which("dpkg-query"):
        return
    # The database may know /usr/lib as /lib.
    names = [name for path in map(str, libraries) for name in (path, path.removeprefix("/usr"))]
    owners = subprocess.run(["dpkg-query", "--search", *names], capture_output=True, text=True).stdout
    for package in {line.partition(":")[0] for line in owners.splitlines()}:
        text = _read([Path("/usr/share/doc", package, "copyright")])
        yield package, text
        for name in re.findall(r"/usr/share/common-licenses/([\w.-]*\w)", text):
            yield f"Licence text: {name}", _read([Path("/usr/share/common-licenses", name)])
