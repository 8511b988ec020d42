"""A new shop is filled out of sight, so it appears whole or not at all."""

import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from tango_core.shops import locations
from tango_core.store.database import Database
from tango_core.store.files import new_database, use_write_ahead_log


def holding(name: str) -> AbstractContextManager[None]:
    """Keeps other processes from making, renaming or removing a shop of that name."""
    return locations.locked(f"shop-{name}")


@contextmanager
def new_shop(name: str) -> Iterator[Database]:
    """An empty database, to become the shop `name`. The caller is `holding` the name."""
    target = locations.shop_file(name)
    with scratch_database(name) as database:
        yield database
        assert database.path
        use_write_ahead_log(database)
        database.path.parent.rename(target.parent)


@contextmanager
def scratch_database(name: str) -> Iterator[Database]:
    folder = f".{name}.new"
    # What a killed process left.
    shutil.rmtree(locations.shops_dir() / folder, ignore_errors=True)
    try:
        locations.private_dir("shops", folder)
        yield new_database(locations.shop_file(folder))
    finally:
        shutil.rmtree(locations.shops_dir() / folder, ignore_errors=True)
