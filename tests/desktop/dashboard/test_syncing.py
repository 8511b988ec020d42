import keyring
import pytest

import tango_core
from tests.desktop.dashboard.pilot import SMALL, dashboard
from tests.platforms.books import Books
from tests.platforms.linked_shops import HomeKeyring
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
            assert "last 60 days" in str(merchant.app.screen.query_one("#notes").content)
            await merchant.press("8", "z")
            await merchant.submit()
    assert tango_core.open_shop().links() == [] and HomeKeyring.saved() == {}
