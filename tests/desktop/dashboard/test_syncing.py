import asyncio
import threading

import keyring
import pytest

import tango_core
from tango_core.shops import attempts
from tests.desktop.dashboard.pilot import SMALL, dashboard
from tests.platforms.books import Books
from tests.platforms.linked_shops import HomeKeyring, assert_equals_the_books, link
from tests.platforms.shopify import FakeShopify

pytestmark = pytest.mark.anyio


async def test_a_shop_is_linked_synced_and_unlinked(monkeypatch):
    monkeypatch.setattr(keyring.core, "_keyring_backend", HomeKeyring())
    with FakeShopify(Books(orders=10, days=100)) as fake:
        fake.bucket = fake.available = 10**9
        fake.scopes.remove("read_all_orders")
        async with dashboard("data", SMALL) as merchant:
            await merchant.press("l")
            await merchant.submit()
            assert "Dev Dashboard" in merchant.text
            await merchant.submit()
            await merchant.submit(url=fake.url, secret_client_id=fake.secrets["client_id"])
            assert "Shopify needs" in merchant.outcome and fake.secrets["client_id"] not in merchant.text
            await merchant.submit(secret_client_secret=fake.secrets["client_secret"])
            assert "Shopify: Orders: 6 new" in merchant.text
            await merchant.press("escape")
            assert "Linked to Shopify (Fake & Sons), synced" in merchant.text

            fake.books.sell()
            fake.books.wait(minutes=5)
            await merchant.press("y")
            await merchant.submit()
            assert "Orders: 1 new" in merchant.text
            await merchant.press("escape", "1")
            assert "last 60 days" in " ".join(merchant.app.screen.query_one("#notes").notes)
            await merchant.press("8", "z")
            await merchant.submit()
    assert tango_core.open_shop().links() == [] and HomeKeyring.saved() == {}


async def test_the_last_60_days_can_be_looked_at_while_the_first_sync_goes_on(monkeypatch):
    monkeypatch.setattr(attempts, "_TELL_EVERY_SECONDS", 0)
    with FakeShopify(Books(orders=10, days=200)) as fake:
        fake.bucket = fake.available = 10**9
        link(fake, then_sync=False)
        for name, secret in fake.environment.items():
            monkeypatch.setenv(name, secret)
        may_go_on = threading.Event()
        fake.bulk.storage.meddle = lambda request: (
            may_go_on.wait(60) and None if "2" in request.path else None
        )
        async with dashboard("data") as merchant:
            await merchant.press("y")
            merchant.app.screen.query_one("#submit").press()
            async with asyncio.timeout(30):
                while "the sync goes on" not in merchant.outcome:
                    await merchant.pilot.pause(0.05)
            await merchant.press("escape", "1")
            await merchant.sees("Shopify: The last 60 days are ready. ")
            assert "has not finished" in " ".join(merchant.app.screen.query_one("#notes").notes)
            may_go_on.set()
            await merchant.sees("Data as of")
    assert_equals_the_books(fake)
