"""Each test of the core, unless marked `one_engine`, runs again with its shops on PostgreSQL."""

import pytest

from tango_core.domain.addresses import database_address
from tango_core.shops import creating


def pytest_generate_tests(metafunc):
    if metafunc.definition.path.parent.name != "domain" and not metafunc.definition.get_closest_marker(
        "one_engine"
    ):
        metafunc.parametrize("engine", ["sqlite", "postgresql"], indirect=True)


@pytest.fixture(autouse=True)
def engine(request, monkeypatch):
    if getattr(request, "param", "sqlite") == "postgresql":
        server = request.getfixturevalue("postgresql")

        def on_server(name):
            return creating._on_server(name, database_address(server.new_address()))

        monkeypatch.setattr(creating, "_in_file", on_server)
