"""A synced Shopify shop, and the exports of the same shop."""

import os
from datetime import datetime, timedelta

import pytest

import tango_core
from tango_core import NotAllowed
from tango_core.shops.backups import backups_of
from tests.calls import ask, notes
from tests.platforms.linked_shops import (
    assert_equals_the_books,
    catalogue,
    contents,
    figures,
    first,
    later,
    link,
    sync,
)
from tests.platforms.shopify_exports import orders_export, products_export

pytestmark = pytest.mark.xdist_group("shopify")


@pytest.mark.parametrize("taxes_included", [False, True])
@pytest.mark.one_engine
def test_the_api_and_an_export_give_the_same_sales(start, tmp_path, taxes_included):
    fake = start("shopify", orders=30, taxes_included=taxes_included)
    for _ in range(40):
        fake.books.happen()
    link(fake)
    tango_core.import_files([orders_export(fake.books, tmp_path / "orders.csv")], shop="file")
    synced, exported = (ask("sales_report", shop)["totals"] for shop in ("mine", "file"))
    assert synced["returns"] > 0 and synced["adjustments"] == 0
    assert [synced[name] for name in ("orders", "totalSales")] == [
        exported[name] for name in ("orders", "totalSales")
    ]
    assert synced["grossSales"] == pytest.approx(exported["grossSales"], abs=0.25 * taxes_included)


class TestSixtyDays:
    @pytest.fixture
    def fake(self, start):
        fake = start("shopify", orders=30, days=150)
        fake.scopes.remove("read_all_orders")
        return fake

    def test_every_answer_says_so_until_the_scope_is_granted(self, fake):
        link(fake)
        tools = (
            "sales_report",
            "plan_purchases",
            "customer_report",
            "analyze_sales_metrics",
            "list_flagged_orders",
        )
        assert all("only the last 60 days" in notes(ask(tool)) for tool in tools)
        assert tango_core.open_shop().status().orders < 15
        fake.scopes.add("read_all_orders")
        later(fake)
        assert "60 days" not in notes(ask("sales_report"))
        assert_equals_the_books(fake)

    def test_an_app_from_the_admin_sees_everything_without_the_scope(self, fake):
        fake.secrets = {"token": fake.ADMIN_TOKEN}
        assert "60 days" not in " ".join(link(fake).notes)
        assert_equals_the_books(fake)

    def test_an_order_that_ages_out_of_sight_is_kept(self, fake):
        link(fake)
        before = figures()
        assert later(fake, days=9).in_words() == "Nothing new." and figures() == before

    @pytest.mark.parametrize(("export_first", "with_ids"), [(True, True), (True, False), (False, False)])
    def test_an_export_fills_in_the_past_and_doubles_nothing(self, fake, tmp_path, export_first, with_ids):
        books = fake.books
        books.refund(list(books.sales.values())[-1], itemised=True)
        books.wait(hours=1)
        files = [
            orders_export(books, tmp_path / "o.csv", with_ids),
            products_export(books, tmp_path / "p.csv"),
        ]
        steps = [lambda: link(fake), lambda: tango_core.import_files(files, shop="mine")]
        for step in steps[::-1] if export_first else steps:
            step()
        report, status = ask("sales_report"), tango_core.open_shop().status()
        assert (status.orders, status.products, status.unlisted_products) == (30, len(books.variants), 0)
        assert round(report["totals"]["totalSales"] * 100) == sum(books.figures()[0].values())
        assert status.stock_units == sum(sum(each.stock.values()) for each in books.variants.values())
        assert status.customers == len({sale.email for sale in books.sales.values()})
        assert "only what was exported" in notes(report) and len(backups_of("mine")) == export_first

        tango_core.open_shop().undo()
        link(fake, "fresh")
        assert contents("mine") == contents("fresh") and tango_core.open_shop().check() == []

    def test_a_later_export_brings_a_refund_that_the_api_can_no_longer_show(self, fake, tmp_path):
        oldest = next(sale for sale in fake.books.sales.values() if (fake.books.now - sale.at).days < 59)
        fake.books.refund(oldest, itemised=True)
        link(fake)
        dated = min(figures()[0].items(), key=lambda day: day[1])
        fake.books.wait(days=9)
        fake.books.refund(oldest, itemised=False, amount=25)
        assert sync(fake).in_words() == "Nothing new."
        summary = tango_core.import_files([orders_export(fake.books, tmp_path / "o.csv")])
        assert summary.orders.updated == 1 and dated in figures()[0].items()
        assert tango_core.import_files([tmp_path / "o.csv"]).orders.updated == 0
        assert ask("get_payment_status", order_id=oldest.number)["refundedAmount"] == oldest.refunded / 100


def test_another_shops_export_is_not_overwritten(start, tmp_path):
    fake, other = start("shopify", orders=2), start("shopify", orders=2)
    for sale in other.books.sales.values():
        sale.id += 1
    tango_core.import_files([orders_export(other.books, tmp_path / "o.csv")], shop="mine")
    with pytest.raises(NotAllowed, match="a different order numbered"):
        link(fake)
    for sale in other.books.sales.values():
        sale.number = f"UK{sale.id}"
    tango_core.import_files([orders_export(other.books, tmp_path / "o.csv")], shop="both")
    link(fake, "both")
    assert tango_core.open_shop("both").status().orders == 4


def test_a_product_that_is_renamed_or_deleted_leaves_no_exported_twin(start, tmp_path):
    fake = start("shopify")
    path = products_export(fake.books, tmp_path / "p.csv")
    os.utime(path, (0, (datetime.now() - timedelta(1)).timestamp()))
    tango_core.import_files([path], shop="mine")
    gone, renamed = list(fake.books.variants.values())[-2:]
    ask("update_products", products=[{"sku": renamed.sku, "lead_time_days": 40}])
    link(fake)
    fake.books.delete_variant(gone)
    renamed.option = "Huge"
    later(fake)
    assert gone.sku not in catalogue() and len(catalogue()) == len(fake.books.variants)
    assert tango_core.open_shop().product(renamed.sku).product.lead_time_days == 40


def test_an_exported_order_that_was_deleted_before_the_link_goes(start, tmp_path):
    fake = start("shopify", orders=5)
    tango_core.import_files([orders_export(fake.books, tmp_path / "o.csv")], shop="mine")
    fake.books.delete(first(fake.books.sales))
    fake.books.wait(days=3)
    assert link(fake).orders.removed == 1
    assert_equals_the_books(fake)


def test_entries_and_purchase_orders_follow_a_variant_without_a_sku_through_a_renaming(start, tmp_path):
    fake = start("shopify", orders=0, families=0)
    fake.books.add_family(["S", "M"])
    variant = first(fake.books.variants)
    variant.sku = ""
    tango_core.import_files([products_export(fake.books, tmp_path / "p.csv")], shop="mine")
    ask("update_products", products=[{"sku": variant.name, "cost": 1.23}])
    ask("create_purchase_order", lines=[{"sku": variant.name, "quantity": 50}])
    link(fake)
    variant.option = "Small"
    later(fake)
    ask("receive_purchase_order", purchase_order_id="1")
    product = tango_core.open_shop().product(variant.name).product
    assert (product.cost, product.stock) == (1.23, sum(variant.stock.values()) + 50)


@pytest.mark.parametrize("export_is_first", [True, False])
def test_a_sync_gives_the_location_and_keeps_an_export_s_compare_at_prices(start, tmp_path, export_is_first):
    fake = start("shopify", orders=5)
    path = orders_export(fake.books, tmp_path / "orders.csv")
    header, *rows = path.read_text("utf-8").splitlines()
    path.write_text(
        "\n".join([f"Lineitem compare at price,{header}", *(f"999,{row}" for row in rows)]), "utf-8"
    )
    if export_is_first:
        tango_core.import_files([path], shop="mine")
    link(fake)
    for shop in ["file"] if export_is_first else ["file", "mine"]:
        tango_core.import_files([path], shop=shop)
    synced, exported = (
        ask("sales_report", shop, measures=["markdowns"])["totals"] for shop in ("mine", "file")
    )
    assert synced["markdowns"] == exported["markdowns"] > 0
    assert [row["key"] for row in ask("sales_report", "mine", group_by="location")["rows"]] == ["Stall"]
