"""Each test of the core, unless marked `one_engine`, runs again with its shops on PostgreSQL."""

import pytest

from tango_core.domain.addresses import database_address
from tango_core.shops import access, new_shop
from tango_core.shops.databases import database_at
from tango_core.shops.workspaces import beside
from tango_core.store.tables import metadata
from tests.postgresql import PASSWORD

_DELETIONS = "".join(f"DELETE FROM {name}; " for name in metadata.tables)
_EMPTYING = f"DO $$ BEGIN {_DELETIONS} INSERT INTO shop VALUES (1, 'real', 'XXX', 0, NULL, '{{}}'); END $$"


def pytest_generate_tests(metafunc):
    if metafunc.definition.path.parent.name != "domain" and not metafunc.definition.get_closest_marker(
        "one_engine"
    ):
        metafunc.parametrize("engine", ["sqlite", "postgresql"], indirect=True)


@pytest.fixture(scope="session")
def spare_schemas():
    """Emptying a shop's tables takes a tenth of the time of making them."""
    return []


@pytest.fixture(autouse=True)
def engine(request, monkeypatch, spare_schemas, home):
    used = []
    if getattr(request, "param", "sqlite") == "postgresql":
        server = request.getfixturevalue("postgresql")
        # Not in the address, from where it would go to a keyring that the test's other processes lack.
        (home / ".pgpass").touch(0o600)
        (home / ".pgpass").write_text(f"127.0.0.1:{server.port}:*:*:{PASSWORD}")

        def on_server(name):
            used.append(
                spare_schemas.pop() if spare_schemas else database_address(server.new_address()).place
            )
            return new_shop._on_server(name, used[-1])

        monkeypatch.setattr(new_shop, "_in_file", on_server)
    yield
    for address in used:
        with database_at(address).writing() as connection:
            connection.exec_driver_sql(_EMPTYING)
            connection.exec_driver_sql(f"DROP SCHEMA IF EXISTS {beside(address).schema} CASCADE")
        access._found_current.clear()
        spare_schemas.append(address)
