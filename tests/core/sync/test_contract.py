"""What must hold of every source: Tango's three, and the example that comes through the entry point."""

import logging
import os
import subprocess
import threading
from collections import deque
from itertools import count

import pytest

import tango_core
from tango_core import AccessRefused, PlatformFault, ShopBusy
from tango_core.shops import locations, registry
from tests.calls import ask, notes
from tests.platforms.linked_shops import assert_equals_the_books, contents, figures, link, sync
from tests.platforms.server import FAULTS, Fake
from tests.support import TANGO

# The group makes one worker load Shopify's schemas.
SHOPIFY = pytest.param("shopify", marks=pytest.mark.xdist_group("shopify"))
pytestmark = pytest.mark.parametrize("name", [SHOPIFY, "woocommerce", "stripe", "till"])


class Killed(BaseException):
    """Passes every handler, as a kill does."""


def killed_after(steps):
    def progress(_, step=count()):  # noqa: B008
        if next(step) >= steps:
            raise Killed

    return progress


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_after_anything_an_incremental_sync_equals_a_fresh_one_and_the_books(start, name, seed):
    # The largest catalogue is past the size that is simply read whole each time.
    inclusive = seed == 2 and name in ("shopify", "stripe")
    fake = start(name, seed=seed, families=36 if seed == 3 else 4, taxes_included=inclusive)
    books, pick = fake.books, fake.books.random
    link(fake)
    for _ in range(4):
        for _ in range(10):
            books.happen(fake.deletes_orders)

        def meddle(_):
            with fake.lock:
                if pick.random() < 0.1:
                    books.happen(fake.deletes_orders)
                if pick.random() < 0.1:
                    fake.expire_tokens()
            return pick.choice(FAULTS) if pick.random() < 0.1 else None

        fake.meddle, before = meddle, contents("mine")
        try:
            sync(fake, progress=killed_after(pick.choice([3, 10, 10**6, 10**6])))
        except (Killed, PlatformFault, AccessRefused):
            assert contents("mine") == before
    fake.meddle = lambda _: None
    # WooCommerce does not date an edit of stock or of a variation, so a large catalogue waits for its turn.
    books.wait(hours=6.1 if (name, seed) == ("woocommerce", 3) else 0.1)
    sync(fake)
    assert_equals_the_books(fake)
    link(fake, "fresh")
    assert contents("mine") == contents("fresh")
    assert tango_core.open_shop("mine").check() == []


@pytest.mark.parametrize("orders", [10, 130])
@pytest.mark.one_engine
def test_a_sync_with_nothing_new_costs_a_handful_of_requests(start, name, orders):
    fake = start(name, orders=orders, families=40, days=400)
    link(fake)
    assert_equals_the_books(fake)
    fake.books.wait(minutes=30)
    fake.requests.clear()
    summary = sync(fake)
    assert summary.in_words() == "Nothing new." and summary.requests == len(fake.requests) <= 12
    assert summary.as_of[:16] == fake.books.now.astimezone(fake.books.zone).isoformat()[:16]


@pytest.mark.one_engine
def test_a_killed_process_resumes_and_meanwhile_nobody_sees_half_a_sync(start, name):
    fake = start(name, orders=3)
    link(fake)
    before, revision = figures(), tango_core.open_shop().revision()
    fake.bucket = fake.available = 10**9
    for _ in range(220 if name == "woocommerce" else 60):
        fake.books.sell()
    fake.books.wait(minutes=20)
    reached, may_go_on = threading.Event(), threading.Event()
    link(fake, "whole")
    fake.requests.clear()
    sync(fake, "whole", full=True)
    whole = len(fake.requests)

    def stall(request):
        if len(fake.requests) >= whole - 1:
            reached.set()
            may_go_on.wait(60)

    fake.meddle = stall
    fake.requests.clear()
    with subprocess.Popen([*TANGO, "sync", "--full"], env=os.environ | fake.environment) as process:
        try:
            assert reached.wait(60)
            assert figures() == before and tango_core.open_shop().revision() == revision
            with pytest.raises(ShopBusy, match="being synced already"):
                sync(fake)
            ask(
                "update_products", suppliers=[{"supplier": "Kiln", "lead_time_days": 9}]
            ) if name == "shopify" else None
        finally:
            process.kill()
            may_go_on.set()
    fake.meddle = lambda _: None
    assert figures() == before
    resumed = []
    sync(fake, progress=lambda log: resumed.append(log.read["orders"]))
    assert resumed[0] > 30
    assert_equals_the_books(fake)


@pytest.mark.one_engine
def test_retries_end_and_a_failure_changes_nothing(start, name):
    fake = start(name)
    link(fake)
    before, as_of = contents("mine"), ask("sales_report")["asOf"]
    fake.books.sell()
    fake.books.wait(hours=1)
    fake.meddle, started = lambda _: (503, "<html>Down</html>", {}), fake.books.now
    fake.requests.clear()
    with pytest.raises(PlatformFault):
        sync(fake)
    assert len(fake.requests) <= 7 and (fake.books.now - started).total_seconds() < 120
    assert (contents("mine"), ask("sales_report")["asOf"]) == (before, as_of)


@pytest.mark.one_engine
def test_nonsense_is_a_fault_and_no_crash(start, name):
    fake = start(name, orders=1)
    link(fake)
    for nonsense in ({"data": 7}, [1], "null", {"id": None, "data": {}}):
        fake.faults = deque([(200, nonsense, {})] * 20)
        with pytest.raises(tango_core.TangoError):
            sync(fake)


@pytest.mark.one_engine
def test_credentials_never_follow_a_redirect_to_another_host(start, name):
    fake = start(name, orders=1)
    with Fake(fake.books) as elsewhere:
        fake.meddle = lambda request: (307, "", {"Location": elsewhere.url + request.path})
        with pytest.raises(PlatformFault):
            link(fake)
    assert not elsewhere.requests and registry.shop_names() == ["demo"]


@pytest.mark.one_engine
def test_wrong_credentials_are_refused_and_not_repeated(start, name):
    fake = start(name, orders=1)
    with pytest.raises(AccessRefused) as refusal:
        tango_core.link_shop(name, fake.url, secrets=dict.fromkeys(fake.secrets, "wrong-1234"))
    assert "wrong-1234" not in str(refusal.value) and registry.shop_names() == ["demo"]


@pytest.mark.one_engine
def test_secrets_are_in_the_keyring_and_nowhere_else(start, name, home_keyring, caplog):
    caplog.set_level(logging.DEBUG)
    fake = start(name)
    fake.drops_the_header = True
    tango_core.link_shop(name, fake.url, shop="mine", secrets=fake.secrets)
    assert "first sync with" in notes(ask("sales_report"))
    fake.bucket = fake.available = 10**9
    [summary] = tango_core.sync_shop()
    assert_equals_the_books(fake)
    files = b"".join(path.read_bytes() for path in locations.data_dir().rglob("*") if path.is_file())
    for secret in [*fake.secrets.values(), *getattr(fake, "tokens", ())]:
        assert secret.encode() not in files and secret not in caplog.text + summary.model_dump_json()
    assert all(secret in str(home_keyring.saved()) for secret in fake.secrets.values())
    tango_core.unlink_shop()
    assert home_keyring.saved() == {}
    assert_equals_the_books(fake)


@pytest.mark.one_engine
def test_what_the_merchant_entered_survives_and_an_export_gives_the_same_figures(start, name, tmp_path):
    fake = start(name, orders=25)
    variant = next(iter(fake.books.variants.values()))
    for sale in list(fake.books.sales.values())[:6]:
        fake.books.refund(sale)
    link(fake)
    ask("update_products", products=[{"sku": variant.sku, "cost": 1.23, "lead_time_days": 33}])
    sync(fake, full=True)
    product = tango_core.open_shop().product(variant.sku).product
    assert (product.cost, product.lead_time_days) == (1.23, 33)
    tango_core.open_shop().export(tmp_path / "out", "csv")
    tango_core.import_files([tmp_path / "out"], shop="again")
    for by in ("day", "product"):
        assert (
            ask("sales_report", "again", group_by=by)["rows"]
            == ask("sales_report", "mine", group_by=by)["rows"]
        )
