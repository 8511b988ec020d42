"""The dashboard names its own screens, keys and fields."""

import keyring
import pytest

from tango_core import AccessRefused
from tests.desktop.dashboard.pilot import dashboard
from tests.platforms.books import Books
from tests.platforms.linked_shops import HomeKeyring, link, sync
from tests.platforms.stripe import FakeStripe
from tests.support import tango_here

pytestmark = pytest.mark.anyio


async def test_a_failed_sync_is_worded_for_whoever_looks_later(monkeypatch):
    monkeypatch.setattr(keyring.core, "_keyring_backend", HomeKeyring())
    with FakeStripe(Books(orders=2, days=5)) as fake:
        link(fake, then_sync=False)
        fake.answer = lambda _: fake._error(401, "Invalid API Key provided")
        with pytest.raises(AccessRefused, match="`tango link stripe` takes a new one"):
            sync(fake)
    status = " ".join(tango_here("status", "--shop", "mine").stdout.split())
    assert "`tango link stripe` takes a new one" in status and "`tango sync` resumes it" in status
    async with dashboard("data", shop="mine") as merchant:
        assert "Link (l on the Data screen) takes a new one" in " ".join(merchant.text.split())
        await merchant.press("1", "n")
        assert "(y on the Data screen)" in merchant.text and "`" not in merchant.text


async def test_an_import_names_the_field_of_its_form(tmp_path):
    path = tmp_path / "`my_sales`.csv"
    path.write_text("order_id,date,sku,quantity,unit_price\n1,23/04/2025,MUG,1,5\n")
    async with dashboard("data") as merchant:
        await merchant.drop(f"'{path}'")
        await merchant.submit(shop="mine", date_order="mdy")
        assert "does not fit 'Date order: mdy'" in merchant.outcome
        assert "`my_sales`.csv" in merchant.outcome


async def test_a_form_names_its_own_fields_and_keys():
    async with dashboard("restock") as merchant:
        await merchant.press("b")
        await merchant.submit(cover_days=9999)
        assert merchant.outcome.startswith("Cover days: ")
        await merchant.press("escape", "5", "o")
        await merchant.submit(wanted="nothing like it")
        assert merchant.outcome.endswith("Search (/ on the Products screen) finds the right one.")


async def test_no_screens_notes_name_a_tool_or_an_argument():
    async with dashboard() as merchant:
        for section in "12345689":
            await merchant.press(section, "n")
            assert merchant.text.count("`") == 2 * merchant.text.count("`tango")
            await merchant.press("escape")
