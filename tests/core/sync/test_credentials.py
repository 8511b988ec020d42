"""Credentials go only to the shop that they belong to, and leave with it."""

import os
from unittest.mock import patch

import pytest

import tango_core
from tango_core import AccessRefused
from tango_core.shops import key_owners, locations
from tango_core.shops.backups import back_up
from tango_core.shops.removal import remove_shop
from tango_core.shops.restore import restore
from tango_core.shops.schedule import sync_due
from tango_core.shops.shop_list import copy_shop
from tests.platforms.linked_shops import link, sync
from tests.support import tango_here

pytestmark = pytest.mark.one_engine


@pytest.fixture
def shops(start):
    """Two tills, each with a key of its own."""
    one, two = start("till"), start("till")
    two.secrets = {name: f"{secret}-2" for name, secret in two.secrets.items()}
    return one, two


def never_asks(fake, work, environment, said):
    fake.requests.clear()
    with patch.dict(os.environ, environment), pytest.raises(AccessRefused, match=said):
        work()
    assert not fake.requests


def as_the_release_left_it():
    (locations.data_dir() / key_owners._FILE).unlink()


def test_the_environments_key_serves_only_its_own_shop(shops):
    one, two = shops
    link(one, "one", then_sync=False)
    link(two, "two", then_sync=False)
    two.requests.clear()
    with patch.dict(os.environ, one.environment):
        outcomes = {each.shop: type(each.result).__name__ for each in sync_due("test")}
    assert outcomes == {"one": "SyncSummary", "two": "AccessRefused"} and not two.requests
    assert sync(two, "two").orders.new == 12
    saved = b"".join(path.read_bytes() for path in locations.data_dir().rglob("*") if path.is_file())
    assert not any(secret.encode() in saved for secret in one.secrets.values())


@pytest.mark.parametrize("shop", ["one", "two"])
def test_it_is_not_tried_at_another_address(shops, shop):
    one, two = shops
    link(one, "one")
    never_asks(two, lambda: tango_core.link_shop("till", two.url, shop=shop), one.environment, "another shop")


def test_an_only_shop_takes_a_new_key(shops):
    link(fake := shops[0])
    fake.secrets = shops[1].secrets
    sync(fake)


def test_beside_another_shop_a_new_key_is_confirmed_once(shops):
    one, two = shops
    link(one)
    link(two, "two")
    one.secrets = {name: f"{secret}-new" for name, secret in one.secrets.items()}
    never_asks(one, tango_core.sync_shop, one.environment, "tango link till")
    never_asks(one, tango_core.sync_shop, one.environment | {"TANGO_TILL_URL": two.url}, "are for")
    with patch.dict(os.environ, TANGO_TILL_URL=one.url):
        sync(one)
    sync(one)


def test_the_key_of_a_link_that_failed_is_no_new_key(shops):
    one, two = shops
    link(one)
    two.faults.append((401, "", {}))
    with pytest.raises(tango_core.TangoError):
        link(two, "two")
    never_asks(one, tango_core.sync_shop, two.environment, "may be another shop's")


def test_an_only_link_from_the_release_syncs_on(shops):
    link(shops[0])
    as_the_release_left_it()
    sync(shops[0], copy_shop("mine", "twin"))


@pytest.mark.parametrize("remove_one", [False, True])
def test_of_two_links_from_the_release_none_is_guessed(shops, remove_one):
    one, two = shops
    link(one, "one")
    link(two, "two")
    as_the_release_left_it()
    if remove_one:
        remove_shop("one")
    never_asks(two, lambda: tango_core.sync_shop(shop="two"), one.environment, "may be another shop's")
    link(two, "two")


def test_a_backup_from_elsewhere_does_not_get_them(shops, tmp_path, monkeypatch):
    one, two = shops
    link(two)
    saved = back_up(to=tmp_path)
    monkeypatch.setenv("TANGO_DATA_DIR", str(tmp_path / "elsewhere"))
    restore(saved, "theirs")
    never_asks(two, lambda: tango_core.sync_shop(shop="theirs"), one.environment, "may be another shop's")


def test_removing_the_last_shop_of_a_link_forgets_its_credentials(shops, home_keyring):
    tango_core.link_shop("till", shops[0].url, shop="mine", secrets=shops[0].secrets)
    copy_shop("mine", "twin")
    assert "'twin' is linked there too" in tango_here("shop", "remove", "mine").stdout
    tango_core.sync_shop(shop="twin")
    assert "credentials" not in tango_here("shop", "remove", "twin").stdout and home_keyring.saved() == {}


def test_also_of_a_damaged_shop(shops, home_keyring):
    tango_core.link_shop("till", shops[0].url, shop="mine", secrets=shops[0].secrets)
    locations.shop_file("mine").write_text("notes")
    remove_shop("mine")
    assert home_keyring.saved() == {}


def test_a_link_that_moves_leaves_none_at_its_old_address(shops, home_keyring):
    for fake in shops:
        tango_core.link_shop("till", fake.url, shop="mine", secrets=fake.secrets)
    assert [entry.split()[1] for entry in home_keyring.saved()] == [shops[1].url]
