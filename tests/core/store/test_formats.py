"""A shop saved by any release must open, whole, in this one."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

import tango_core
from tango_core.shops import access, locations
from tango_core.shops.backups import backups_of
from tango_core.shops.restore import restore
from tango_core.store import schema, tables
from tests.calls import ask
from tests.platforms.books import Books
from tests.platforms.linked_shops import link
from tests.platforms.woocommerce import FakeWooCommerce
from tests.records import order, shop_with
from tests.support import contains, tango

pytestmark = pytest.mark.one_engine
SAVED = Path(__file__).parent / "saved"
MIGRATION = """
from alembic import op
revision, down_revision = "9999", "{previous:04}"
def upgrade():
    op.execute("ALTER TABLE orders ADD COLUMN gift INTEGER")
    {ending}
"""


def saved_shop(version):
    with closing(sqlite3.connect(locations.private_dir("shops", "old") / "shop.db")) as connection:
        connection.executescript((SAVED / f"{version}.sql").read_text(encoding="utf-8"))


def without_the_fees_unit(report):
    """Earlier formats counted B, which Zoë bought, as goods."""
    [row] = [row for row in report["rows"] if row["key"] == "B" or row["label"] == "Zoë Example"]
    for figures in (row, report["totals"]):
        figures["units"] -= 1


@pytest.mark.parametrize("version", range(1, schema.VERSION + 1))
def test_a_shop_saved_in_each_format_gives_the_answers_it_gave(version):
    saved_shop(version)
    for tool, arguments, expected in json.loads((SAVED / f"{version}.json").read_text(encoding="utf-8")):
        if tool == "sales_report" and version < 6:
            without_the_fees_unit(expected)
            # They left out the order in euros.
            arguments["where"] = [{"field": "currency", "op": "not_in", "values": ["EUR"]}]
            del expected["filters"]
        assert contains(ask(tool, "old", **arguments), expected), tool
    with access.open_database("old").reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []
    shop = tango_core.open_shop("old")
    while any(entry.can_undo for entry in shop.journal(100).changes):
        shop.undo()
    # From format 5 on, two orders came by sync, which is never undone.
    assert (shop.status().orders, shop.check()) == (2 * (version >= 5), [])


def test_an_order_that_was_refunded_whole_but_for_a_cent_is_not_refunded_again():
    saved_shop(5)
    with closing(sqlite3.connect(locations.shop_file("old"))) as connection:
        connection.executescript("""
            UPDATE orders SET payment_status = 'refunded' WHERE id = 4;
            INSERT INTO refunds VALUES (4, 0, '', 20129, 0, 999, 0, 0, 0);
            INSERT INTO refund_lines VALUES (4, 0, 0, 1, -1, 999);
        """)
    totals = ask("sales_report", "old", from_="2025-02-10", to="2025-02-11")["totals"]
    assert (totals["orders"], totals["units"], totals["returns"]) == (1, 0, 9.99)


def test_a_shop_that_an_earlier_release_synced_is_read_again_whole():
    saved_shop(5)
    with FakeWooCommerce(Books(orders=30, days=900)) as fake:
        fake.books.has_fees, fake.has_analytics = True, False
        with closing(sqlite3.connect(locations.shop_file("old"))) as connection, connection:
            connection.execute(
                "UPDATE links SET active = 1, url = ?, account_id = ?", [fake.url, fake.url[7:]]
            )
            connection.execute("UPDATE shop SET kind = 'real'")
        assert [each.cursor for each in tango_core.open_shop("old").links()] == [{}]
        link(fake, "old")
    assert tango_core.open_shop("old").held_from("woocommerce", True).orders.keys() == set(
        map(str, fake.books.sales)
    )
    assert ask("profit_report", "old")["costCoverage"]["fees"]["actual"] > 0


def test_the_stated_version_is_the_newest_migration():
    assert int(ScriptDirectory(str(schema.MIGRATIONS)).get_current_head()) == schema.VERSION


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    def install(ending=""):
        folder = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
        (folder / "versions" / "9999.py").write_text(MIGRATION.format(previous=schema.VERSION, ending=ending))
        monkeypatch.setattr(schema, "MIGRATIONS", folder)
        monkeypatch.setattr(schema, "VERSION", 9999)
        access._found_current.clear()

    return install


def has_new_column(path):
    with closing(sqlite3.connect(path)) as connection:
        return "gift" in [row[1] for row in connection.execute("PRAGMA table_info(orders)")]


def test_an_upgrade_takes_a_backup_first_and_that_backup_restores(next_release):
    before = shop_with(order(1, "2025-01-01")).status()
    next_release()
    shop = tango_core.open_shop()
    [backup] = backups_of("mine")
    assert has_new_column(shop.path) and not has_new_column(backup)
    assert shop.status() == before and shop.journal(1).changes[0].kind == "migration"
    restore()
    assert has_new_column(shop.path) and shop.status() == before


def test_an_upgrade_that_fails_leaves_nothing(next_release):
    path = shop_with(order(1, "2025-01-01")).path
    next_release("raise RuntimeError")
    with pytest.raises(RuntimeError):
        tango_core.open_shop()
    assert not has_new_column(path)


def test_a_read_only_opening_upgrades_only_a_copy(next_release):
    path = shop_with(order(1, "2025-01-01")).path
    content = path.read_bytes()
    next_release()
    assert tango_core.open_shop(read_only=True).status().orders == 1
    assert path.read_bytes() == content


def test_a_shop_from_a_newer_tango_is_refused_and_left_alone():
    shop = shop_with(order(1, "2025-01-01"))
    with closing(sqlite3.connect(shop.path)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    content = shop.path.read_bytes()
    assert "newer Tango" in tango("status", code=1).stderr
    with pytest.raises(tango_core.ShopTooNew):
        shop.set_kind("A", "fee")
    assert shop.path.read_bytes() == content
