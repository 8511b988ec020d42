import json

import pytest

from tango_core.shops import locations, registry, servers
from tango_core.shops.databases import database_at


@pytest.fixture(autouse=True)
def no_workspace_left(engine):
    """The next test takes over the shop's schema."""
    yield
    for address in filter(None, map(servers.address_of, registry.shop_names())):
        with database_at(address).writing() as connection:
            connection.exec_driver_sql(f'DROP SCHEMA IF EXISTS "{address.schema}_workspace" CASCADE')


@pytest.fixture
def configure():
    """Writes a file of the config folder: bytes, text or JSON."""

    def write(name, content):
        path = locations.config_dir() / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write
