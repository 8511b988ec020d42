"""A shop on a server: its password, its backup before an upgrade, and a schema that vanishes."""

import shutil
import sqlite3
from contextlib import closing

import keyring
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from hypothesis import given
from hypothesis import strategies as st

import tango_core
from tango_core import ShopDamaged
from tango_core.domain.addresses import database_address
from tango_core.shops import access, locations, servers
from tango_core.shops.backups import back_up, backups_of
from tango_core.shops.restore import restore
from tango_core.shops.shop_list import add_shop, copy_shop
from tango_core.store import schema, tables
from tango_core.store.sqlite import SqliteDatabase
from tests.core.store.test_formats import MIGRATION, saved_shop
from tests.platforms.linked_shops import HomeKeyring, contents
from tests.postgresql import PASSWORD
from tests.records import order, shop_with
from tests.support import tango_here

pytestmark = pytest.mark.one_engine


@pytest.fixture
def url(postgresql):
    return postgresql.new_address()


@pytest.fixture
def with_keyring(monkeypatch):
    monkeypatch.setattr(keyring.core, "_keyring_backend", HomeKeyring())


def password_is_in_a_file():
    return any(
        PASSWORD.encode() in path.read_bytes() for path in locations.data_dir().rglob("*") if path.is_file()
    )


@given(st.from_regex(r"hush[a-z:%=+#]{0,9}", fullmatch=True), st.sampled_from(["", "sslmode=require&"]))
def test_an_address_without_its_password_is_the_same_place(password, options):
    plain = database_address(f"postgresql://ada@db:5432/shop?{options}schema=a")
    for text in (
        f"postgresql://ada:{password}@db:5432/shop?{options}schema=a",
        f"postgresql://ada@db:5432/shop?password={password}&{options}schema=a&sslpassword={password}",
    ):
        address = database_address(text)
        assert address.has_password and address.place == plain and database_address(address.text) == address


def test_the_password_is_in_the_keyring_until_its_last_shop_is_removed(url, postgresql, with_keyring):
    shop_with(order(1, "2025-01-01"), name=add_shop("team", url))
    other = copy_shop("team", postgresql.new_address())
    assert not password_is_in_a_file() and PASSWORD in str(HomeKeyring.saved())
    assert "password" in tango_here("shop", "remove", "team").stdout
    assert tango_core.open_shop(other).status().orders == 1
    assert "password" not in tango_here("shop", "remove", other).stdout and HomeKeyring.saved() == {}


def test_a_password_in_a_file_moves_once_there_is_a_keyring(url, request):
    assert "no keyring" in tango_here("shop", "add", "team", url).stdout
    assert servers.password_file("team").stat().st_mode & 0o077 == 0
    request.getfixturevalue("with_keyring")
    access._found_current.clear()
    for _ in range(2):
        assert tango_core.open_shop("team").status().orders == 0 and not password_is_in_a_file()


def test_an_edited_address_does_not_get_the_password(url, with_keyring):
    file = locations.shop_file(add_shop("team", url)).with_name(servers.ADDRESS_FILE)
    file.write_text(file.read_text().replace("tango@", "eve@"))
    assert "No keyring within reach" in tango_here("status", "--shop", "team", code=1).stderr


def test_an_upgrade_first_saves_the_shop_as_it_was(url, monkeypatch, tmp_path):
    saved_shop(5)
    name, before, version = copy_shop("old", url), contents("old"), schema.VERSION
    folder = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
    (folder / "versions" / "9999.py").write_text(MIGRATION.format(previous=version, ending=""))
    monkeypatch.setattr(schema, "MIGRATIONS", folder)
    monkeypatch.setattr(schema, "VERSION", 9999)
    access._found_current.clear()
    tango_core.open_shop(name)
    [backup] = backups_of(name)
    with SqliteDatabase(backup).reading() as connection:
        assert schema.stored_version(connection) == version
        found = compare_metadata(
            MigrationContext.configure(connection, opts={"compare_type": False}), tables.metadata
        )
        assert [(change, table.name) for change, table in found] == [("remove_table", "attachments")]
    with closing(sqlite3.connect(backup)) as connection:
        assert connection.execute(
            "SELECT 1 FROM sqlite_master WHERE sql LIKE '%resolved_by IS NULL%'"
        ).fetchall()
    assert contents(restore(backup, "again").shop) == before


@pytest.mark.parametrize("by_variable", [False, True])
def test_a_vanished_schema_is_an_error_until_restored_or_added_again(
    url, postgresql, by_variable, monkeypatch
):
    name = database_address(url).name
    if by_variable:
        monkeypatch.setenv("TANGO_DATABASE_URL", url)
    else:
        add_shop(name, url)
    shop_with(order(1, "2025-01-01"), name=name)
    back_up(name)
    for mend, orders in ((lambda: restore(name=name), 1), (lambda: add_shop(name, url), 0)):
        postgresql.run(f"DROP SCHEMA {name} CASCADE")
        access._found_current.clear()
        for read_only in (False, True):
            with pytest.raises(ShopDamaged, match="vanished"):
                tango_core.open_shop(name, read_only=read_only)
        assert postgresql.run(f"SELECT 1 FROM pg_namespace WHERE nspname = '{name}'") == []
        mend()
        assert tango_core.open_shop(name).status().orders == orders
