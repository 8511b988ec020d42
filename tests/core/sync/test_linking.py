"""What is the same for every platform, tried on the quickest."""

import json
import os
import subprocess
from datetime import UTC, datetime, timedelta

import keyring
import pytest
import time_machine

import tango_core
from tango_core import AccessRefused, BadRequest, NotAllowed, ShopBusy
from tango_core.shops import registry, sync_reading
from tango_core.shops.backups import back_up
from tango_core.shops.restore import restore
from tango_core.shops.schedule import sync_due
from tango_core.shops.shop_list import copy_shop, rename_shop
from tango_core.sources.platforms import platform_named
from tests.calls import ask, notes
from tests.platforms.linked_shops import assert_equals_the_books, link, sync
from tests.support import TANGO, tango_here, tango_json
from tests.terminal import terminal


@pytest.fixture
def fake(start):
    return start("till")


@pytest.fixture
def in_environment(fake, monkeypatch):
    for name, secret in fake.environment.items():
        monkeypatch.setenv(name, secret)


@pytest.mark.parametrize(
    ("platform", "typed", "address"),
    [
        ("shopify", "Kiln", "https://kiln.myshopify.com"),
        ("shopify", " https://Kiln.myshopify.com/admin/orders ", "https://kiln.myshopify.com"),
        ("shopify", "https://admin.shopify.com/store/kiln/orders?x=1", "https://kiln.myshopify.com"),
        ("woocommerce", "kiln.example/shop/wp-admin/admin.php?page=wc", "https://kiln.example/shop"),
        ("woocommerce", "http://localhost:8080/", "http://localhost:8080"),
        ("stripe", "", "https://api.stripe.com"),
    ],
)
@pytest.mark.one_engine
def test_an_address_as_it_is_typed(platform, typed, address):
    assert platform_named(platform).address(typed) == address


@pytest.mark.parametrize(
    ("platform", "typed", "said"),
    [
        ("woocommerce", "http://kiln.example", "unencrypted"),
        ("woocommerce", "http://localhost.kiln.example", "unencrypted"),
        ("woocommerce", "https://ck:hush@kiln.example", "no password"),
        ("woocommerce", "https://kiln.example?consumer_secret=hush", "no password"),
        ("woocommerce", "", "--url"),
        ("woocommerce", "kiln.example:port", "--url"),
        ("shopify", "kiln.example", "myshopify.com"),
        ("stripe", "api.stripe.com.example", "only to the platform"),
    ],
)
@pytest.mark.one_engine
def test_an_unsafe_address_is_refused(platform, typed, said):
    with pytest.raises((BadRequest, NotAllowed), match=said) as refusal:
        platform_named(platform).address(typed)
    assert "hush" not in str(refusal.value)


@pytest.mark.one_engine
def test_without_a_terminal_or_secrets_it_explains_and_stops():
    told = tango_here("link", "shopify", "--url", "kiln", code=1).stderr
    assert "Dev Dashboard" in told and "TANGO_SHOPIFY_CLIENT_ID and TANGO_SHOPIFY_CLIENT_SECRET" in told
    assert "Choose from: shopify" in tango_here("link", "etsy", code=1).stderr
    assert "not linked" in tango_here("sync", code=1).stderr and registry.shop_names() == ["demo"]


@pytest.mark.one_engine
def test_a_terminal_asks_for_the_secret_without_showing_it(start, monkeypatch, home_keyring):
    fake = start("shopify", orders=2)
    keyring_of_tests = {"PYTHON_KEYRING_BACKEND": "tests.platforms.linked_shops.HomeKeyring"}
    fake.bucket = fake.available = 10**9
    with terminal([*TANGO, "link", "shopify"], os.environ | keyring_of_tests) as screen:
        for asked, typed in (("Address", fake.url), ("Client ID", ""), ("Access token:", fake.ADMIN_TOKEN)):
            screen.wait_for(asked)
            screen.wait_until_quiet()
            screen.press(f"{typed}\n")
        assert screen.exit_code() == 0
        screen.wait_until_quiet()
    assert "Orders: 2 new" in screen.text and fake.ADMIN_TOKEN not in screen.text
    assert fake.ADMIN_TOKEN in str(home_keyring.saved())


def test_without_a_keyring_nothing_is_linked_and_the_variable_is_named(fake, monkeypatch):
    monkeypatch.setattr(
        keyring.core, "_keyring_backend", keyring.core.load_keyring("keyring.backends.fail.Keyring")
    )
    with pytest.raises(AccessRefused, match="TANGO_TILL_KEY"):
        tango_core.link_shop("till", fake.url, secrets=fake.secrets)
    assert registry.shop_names() == ["demo"]


def test_the_commands(fake, in_environment):
    assert "Orders: 12 new" in tango_here("link", "till", "--url", fake.url).stdout
    fake.books.sell()
    assert tango_json("sync", "--json")["syncs"][0]["orders"] == {"new": 1, "updated": 0, "removed": 0}
    assert "Nothing new" in tango_here("link", "till").stdout
    assert [each["kind"] for each in tango_json("undo", "--list", "--json")["changes"]] == [
        "sync",
        "link",
        "link",
    ]
    fake.faults.append((500, "", {}))
    tango_here("sync", code=1)
    assert "The last try failed" in tango_here("status").stdout
    assert "data stays" in tango_here("unlink").stdout and tango_json("status", "--json")["links"] == []
    assert_equals_the_books(fake, "my-shop")


@pytest.mark.one_engine
def test_watching_syncs_and_prints_a_line(fake, in_environment):
    link(fake, then_sync=False)
    with subprocess.Popen([*TANGO, "sync", "--watch", "--json"], stdout=subprocess.PIPE) as process:
        try:
            assert json.loads(process.stdout.readline())["orders"]["new"] == 12
        finally:
            process.kill()


def test_each_link_is_synced_when_due_and_a_failure_waits_too(fake, in_environment):
    link(fake, then_sync=False)
    with time_machine.travel(datetime.now(UTC)) as clock:
        outcomes = []
        for minutes in (0, 14, 2, 14, 2):
            clock.shift(timedelta(minutes=minutes))
            fake.faults.extend([(500, "", {})] * (len(outcomes) == 2))
            outcomes.append([type(each.result).__name__ for each in sync_due("test")])
    assert outcomes == [["SyncSummary"], [], ["PlatformFault"], [], ["SyncSummary"]]


def test_days_without_orders_up_to_the_sync_are_covered(fake):
    fake.books.wait(days=9, hours=23)
    link(fake)
    report = ask("sales_report", period="yesterday")
    assert "no data" not in notes(report) and "The data ends" not in notes(report)


def test_a_long_read_is_followed_by_another_so_that_it_is_not_stale(fake, monkeypatch):
    link(fake, then_sync=False)
    monkeypatch.setattr(sync_reading, "_CATCH_UP_AFTER", timedelta(0))
    sold = []

    def sell_after_the_first_read(request):
        if request.path == "/shop" and len(fake.requests) > 2 and not sold:
            sold.append(fake.books.sell())

    fake.meddle = sell_after_the_first_read
    assert sync(fake).orders.new == 13


def test_a_copy_a_rename_and_a_restore_stay_right(fake, tmp_path):
    tango_core.link_shop("till", fake.url, shop="mine", secrets=fake.secrets)
    tango_core.sync_shop()
    saved = back_up(to=tmp_path)
    assert tango_core.open_shop(copy_shop("mine", "trial", sandbox=True)).links() == []
    with pytest.raises(NotAllowed, match="sandbox"):
        link(fake, "trial")
    tango_core.unlink_shop(shop=copy_shop("mine", "twin"))
    fake.books.sell()
    tango_core.sync_shop(shop=rename_shop("mine", "ours"))
    restore(saved, "ours")
    assert tango_core.sync_shop()[0].orders.new == 1
    assert_equals_the_books(fake, "ours")


def test_a_sync_that_was_overtaken_changes_nothing(fake):
    link(fake)
    fake.books.sell()
    with pytest.raises(ShopBusy, match="meanwhile"):
        sync(fake, progress=lambda log: log.doing == "Saving" and tango_core.unlink_shop())
    assert tango_core.open_shop().status().orders == 12


def test_another_account_never_enters_the_shop(fake):
    link(fake)
    fake.account = "till-2"
    with pytest.raises(AccessRefused, match="another Till account"):
        sync(fake)
    with pytest.raises(NotAllowed, match="holds another Till shop"):
        link(fake)


def test_a_platform_that_falls_behind_another_is_named(fake, start):
    link(fake)
    other = start("stripe", orders=2)
    other.books.wait(days=5)
    link(other)
    assert "Till was last synced on" in notes(ask("sales_report"))
