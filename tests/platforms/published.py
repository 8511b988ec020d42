"""Files from the vendors' npm packages, which are only unpacked, because running one can send telemetry."""

import os
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

from filelock import FileLock

from tests.support import ROOT, require

# Before a test replaces the home folder, which holds npm's settings.
_ENVIRONMENT = dict(os.environ)


def published(vendor, package, files):
    """`files` has the path in the package of each file, by its name in `.tools`. Returns their folder."""
    (folder := ROOT / ".tools" / vendor).mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"), tempfile.TemporaryDirectory() as scratch:
        if not all((folder / name).exists() for name in files):
            require(npm := shutil.which("npm"), f"npm is needed to fetch {package}")
            command = [npm, "pack", "--silent", "--no-update-notifier", "--cache", scratch, package]
            done = subprocess.run(command, cwd=scratch, env=_ENVIRONMENT, capture_output=True, text=True)
            require(done.returncode == 0, f"npm could not fetch {package}: {done.stderr}")
            with tarfile.open(next(Path(scratch).glob("*.tgz"))) as archive:
                for name, path in files.items():
                    (folder / name).write_bytes(archive.extractfile(f"package/{path}").read())
    return folder
