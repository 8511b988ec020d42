"""Runs Tango from this checkout, first installing what it needs into `.venv`.

python run.py [COMMAND ...]     the same as `tango COMMAND ...`
python run.py test [PYTEST ...] the tests
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")


def install(extras: str) -> None:
    """Again only when pyproject.toml has changed."""
    project, stamp = (ROOT / "pyproject.toml").read_bytes(), VENV / f"installed{extras}"
    if stamp.exists() and stamp.read_bytes() == project:
        return
    print("Installing into .venv; this takes a minute, once.", file=sys.stderr)
    if not (VENV / "pyvenv.cfg").exists():
        venv.create(VENV, symlinks=os.name != "nt")
    pip = [str(PROGRAMS / "python"), "-m", "pip"]
    if subprocess.call([*pip, "--version"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
        # Debian's venv comes without pip, so the system's does the installing.
        pip = [sys.executable, "-m", "pip", "--python", pip[0]]
    # Under `serve`, stdout belongs to the protocol.
    command = [*pip, "install", "--quiet", "--disable-pip-version-check", "--editable", f".{extras}"]
    if subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit("The installation failed; pip's message is above.")
    stamp.write_bytes(project)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Tango needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        install("[test]")
        return subprocess.call([PROGRAMS / "python", "-m", "pytest", "-n", "auto", *arguments[1:]], cwd=ROOT)
    install("")
    command = [str(PROGRAMS / "tango"), *arguments]
    # On Windows, exec would return to the prompt while Tango still runs.
    return subprocess.call(command) if os.name == "nt" else os.execv(command[0], command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
