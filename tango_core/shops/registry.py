"""Which shops there are and which is active. It opens no database, so it is cheap to ask on every call."""

import os
import re
from contextlib import suppress

from tango_core.domain.advice import RESTORE, USE_SHOP
from tango_core.domain.errors import BadRequest, NotAllowed, ShopNotFound
from tango_core.domain.text import caseless, clip, some_of
from tango_core.shops import locations, servers
from tango_core.shops.settings import DEMO, Settings, change_settings, read_settings

MAX_NAME_LENGTH = 60
_NAME = re.compile(r"\w([\w .'&-]*\w)?")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def shop_names() -> list[str]:
    """The demo is always one of them, since it is made when first opened."""
    names = set(filter(None, [DEMO, servers.shop_of_the_environment()]))
    if not locations.in_memory():
        with (
            locations.folder_faults(),
            suppress(FileNotFoundError),
            os.scandir(locations.shops_dir()) as found,
        ):
            names.update(each.name for each in found if each.is_dir() and not each.name.startswith("."))
    return sorted(names, key=caseless)


def find(name: str) -> str | None:
    """The shop's own spelling. Case is ignored, as it is by the disks of Windows and macOS."""
    return next((known for known in shop_names() if caseless(known) == caseless(name)), None)


def resolve(name: str | None) -> str:
    """None stands for the active shop."""
    if name is None:
        return active_shop_name()
    if found := find(name):
        return found
    raise ShopNotFound(
        f"There is no shop called '{clip(name, 80)}'. Choose from: {some_of(shop_names(), 20)}."
    )


def chosen_name(settings: Settings | None = None) -> str:
    """Of the active shop, which may be missing."""
    return servers.shop_of_the_environment() or (settings or read_settings()).active_shop


def active_shop_name(settings: Settings | None = None) -> str:
    name = chosen_name(settings)
    if found := find(name):
        return found
    raise ShopNotFound(
        f"The active shop, '{name}', is not in the data folder. "
        f"{RESTORE} brings back a backup, and {USE_SHOP.of('NAME')} switches to another shop."
    )


def use_shop(name: str) -> str:
    name = resolve(name)
    if (fixed := servers.shop_of_the_environment()) is None:
        change_settings(active_shop=name)
    elif name != fixed:
        raise NotAllowed(
            f"{servers.VARIABLE} makes '{fixed}' the active shop. Unset it, or give commands `--shop NAME`."
        )
    return name


def usable_name(name: str) -> str:
    """A name is also a folder's, on any system."""
    name = " ".join(name.split())
    if len(name) > MAX_NAME_LENGTH or not _NAME.fullmatch(name) or _WINDOWS_DEVICE.fullmatch(name):
        raise BadRequest(
            f"'{clip(name, 80)}' cannot be a shop's name. Use up to {MAX_NAME_LENGTH} letters, digits, "
            "spaces and dashes, starting and ending with a letter or digit."
        )
    return name


def spelling(name: str) -> str:
    """For a shop that exists or is about to."""
    return find(name) or usable_name(name)


def unused_name(name: str) -> str:
    if taken := find(name):
        raise BadRequest(f"There is already a shop called '{taken}'. Choose another name.")
    return usable_name(name)
