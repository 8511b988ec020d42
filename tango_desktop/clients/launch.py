"""The command that starts this Tango and will still be there tomorrow."""

import os
import sys
import sysconfig
from pathlib import Path

import tango_core
from tango_core import NotAllowed
from tango_core.shops import locations, registry, servers
from tango_desktop.clients.models import DATA_DIR_VARIABLE, ConnectOptions, Launch
from tango_desktop.remote.address import server_url


def launch_command() -> list[str]:
    """An absolute program and its first arguments, to which `serve` or any other command is added."""
    program = "tango.exe" if sys.platform == "win32" else "tango"
    if getattr(sys, "frozen", False):
        # In the tray, sys.executable is the windowed program, which has no stdin or stdout.
        return [str(_installed_folder() / program)]
    if _is_in_a_cache(Path(sys.prefix)):
        raise NotAllowed(
            "Tango is running from a temporary environment that clients would not find again. "
            "Install it with `uv tool install` or `pipx install`, then try again."
        )
    script = Path(sysconfig.get_path("scripts"), program)
    if script.is_file():
        return [str(script)]
    # Links stay unresolved: a virtual environment's Python is one. -P keeps the working folder off sys.path.
    return [sys.executable.replace("pythonw.exe", "python.exe"), "-P", "-m", "tango_desktop"]


def serve_options(options: ConnectOptions) -> list[str]:
    """Checked here, where a mistake can be explained, and not when a client fails to start."""
    from tango_desktop.server.toolsets import choose_toolsets

    words = ["--url", server_url(options.url)] if options.url else []
    if options.shop:
        words += ["--shop", registry.resolve(options.shop)]
    if options.toolsets:
        chosen = choose_toolsets(options.toolsets)
        # "all" is to cover the toolsets of later versions too.
        words += ["--toolsets", "all" if options.toolsets.strip().lower() == "all" else ",".join(chosen)]
    if options.config_dir:
        words += ["--config-dir", str(locations.config_dir(options.config_dir))]
    return [*words, "--read-only"] if options.read_only else words


def on_the_environments_shop(options: list[str], dry_run: bool = False) -> list[str]:
    """A client does not inherit TANGO_DATABASE_URL, and its config must not hold the password."""
    name = servers.shop_of_the_environment()
    if name and not {"--shop", "--url"} & set(options):
        options = ["--shop", name, *options]
    if name in options and not dry_run:
        # Only the variable's shop is made on first use. An added one with no tables is an error.
        tango_core.open_shop(name)
        servers.keep_the_environments_shop()
    return options


def serve_launch(options: list[str]) -> Launch:
    command, *arguments = launch_command()
    # Clients pass on little of the environment, so a folder that a variable chose must be spelt out.
    moved = locations.data_dir() != locations.default_data_dir() or os.environ.get("XDG_DATA_HOME")
    env = {DATA_DIR_VARIABLE: str(locations.data_dir())} if moved else {}
    return Launch(command=command, args=[*arguments, "serve", *options], env=env)


def _installed_folder() -> Path:
    folder = Path(sys.executable).parent
    if any(part == "AppTranslocation" or part.startswith(".mount_") for part in folder.parts) or (
        _is_on_a_disk_image(folder)
    ):
        raise NotAllowed(
            "Tango is running from a temporary place that clients would not find again. "
            "Install it (on a Mac, drag it to Applications), open it from there and connect again."
        )
    return folder


def _is_on_a_disk_image(folder: Path) -> bool:
    if sys.platform != "darwin":
        return False
    return folder.is_relative_to("/Volumes") and bool(os.statvfs(folder).f_flag & os.ST_RDONLY)


def _is_in_a_cache(environment: Path) -> bool:
    """uvx, `uv run --with` and `pipx run` build environments one or two levels inside a tagged cache."""
    return any((folder / "CACHEDIR.TAG").is_file() for folder in environment.parents[:2])
