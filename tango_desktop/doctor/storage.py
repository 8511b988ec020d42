"""Checks of SQLite, the data folder and the shops in it."""

import os
import shutil
import sqlite3
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import tango_core
from tango_core import NotAllowed, ShopDamaged, TangoError
from tango_core.domain.text import counted
from tango_core.shops import locations, registry, servers
from tango_core.shops.settings import DEMO
from tango_desktop.doctor.models import Check, Finding, Verdict

OLDEST_SQLITE = (3, 36)  # the first whose connections can share a database in memory
LITTLE_SPACE_MB = 200


def checks() -> Iterator[Check]:
    yield from (_sqlite, _data_folder, _active_shop)
    # A folder that cannot be listed has been reported by now.
    with suppress(NotAllowed):
        yield from [partial(_shop, name) for name in registry.shop_names()]


def _sqlite() -> Finding:
    found = partial(Finding, subject="SQLite")
    if sqlite3.sqlite_version_info >= OLDEST_SQLITE:
        return found(verdict=Verdict.OK, message=f"Version {sqlite3.sqlite_version}.")
    return found(
        verdict=Verdict.PROBLEM,
        message=f"Version {sqlite3.sqlite_version} is older than {'.'.join(map(str, OLDEST_SQLITE))}. "
        "Use Tango's standalone build, or a newer Python.",
    )


def _data_folder() -> Finding:
    folder = locations.data_dir()
    found = partial(Finding, subject="Data folder")
    nearest = next(place for place in [folder, *folder.parents] if os.path.lexists(place))
    restrict = partial(_keep_to_its_owner, folder) if nearest == folder else None
    elsewhere = "or set TANGO_DATA_DIR to another folder."
    if not nearest.is_dir():
        return found(verdict=Verdict.PROBLEM, message=f"{nearest} is not a folder. Move it, {elsewhere}")
    if not os.access(nearest, os.R_OK | os.W_OK | os.X_OK):
        message = f"Tango may not write to {nearest}. Change its permissions, {elsewhere}"
        return found(verdict=Verdict.PROBLEM, message=message, repair=restrict)
    if restrict and sys.platform != "win32" and folder.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
        message = f"Other users of this computer can look into {folder}."
        return found(verdict=Verdict.WARNING, message=message, repair=restrict)
    if _is_in_app_data(folder):
        message = f"Claude Desktop keeps its own copy of what is under AppData. Move {folder} out of it."
        return found(verdict=Verdict.WARNING, message=message)
    if (free := shutil.disk_usage(nearest).free // 1_000_000) < LITTLE_SPACE_MB:
        return found(verdict=Verdict.WARNING, message=f"{folder} has only {free} MB free. Free some space.")
    state = "is writable" if nearest == folder else "will be made at first use"
    return found(verdict=Verdict.OK, message=f"{folder} {state}.")


def _keep_to_its_owner(folder: Path) -> list[str]:
    try:
        folder.chmod(locations.OWNER_ONLY)
    except OSError as error:
        raise NotAllowed(
            f"Tango cannot change the permissions of {folder} ({error.strerror}). Ask its owner to."
        ) from None
    return ["Only you can open it now."]


def _is_in_app_data(folder: Path) -> bool:
    places = filter(None, (os.environ.get(name) for name in ("APPDATA", "LOCALAPPDATA")))
    return any(folder.is_relative_to(place) for place in places)


def _active_shop() -> Finding:
    found = partial(Finding, subject="Active shop")
    try:
        return found(verdict=Verdict.OK, message=registry.active_shop_name())
    except TangoError as error:
        return found(verdict=Verdict.PROBLEM, message=str(error))


def _shop(name: str) -> Finding:
    found = partial(Finding, subject=f"Shop {name}")
    file = locations.shop_file(name)
    # As after a run with sudo. SQLite would call this damage.
    for place in (locations.shops_dir(), file.parent, file):
        if os.path.lexists(place) and not os.access(place, os.R_OK):
            message = f"Tango may not read {place}. Change its owner or its permissions."
            return found(verdict=Verdict.PROBLEM, message=message)
    if name == DEMO and not os.path.lexists(file.parent):
        return found(verdict=Verdict.OK, message="Made at first use.")
    try:
        shop = tango_core.open_shop(name, read_only=True)
        if faults := shop.check():
            raise ShopDamaged(faults[0])
        orders = shop.status().orders
    except ShopDamaged as error:
        return found(
            verdict=Verdict.PROBLEM, message=str(error) if servers.address_of(name) else _damaged(name)
        )
    except TangoError as error:
        return found(verdict=Verdict.PROBLEM, message=str(error))
    if not (shop.on_server or os.access(file, os.W_OK)):
        return found(
            verdict=Verdict.WARNING, message=f"{file} is read-only, so nothing can be imported into it."
        )
    return found(verdict=Verdict.OK, message=f"The database is sound: {counted(orders, 'order')}.")


def _damaged(name: str) -> str:
    file = locations.shop_file(name)
    if name == DEMO:
        return "Its database is damaged. `tango shop remove demo` sets it aside, and Tango makes a new one."
    return f'{file} is damaged or missing. `tango restore --shop "{name}"` brings back a backup.'
