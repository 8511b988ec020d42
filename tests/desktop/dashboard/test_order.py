"""One order on the dashboard."""

from decimal import Decimal

import pytest

from tango_core import Fulfilment
from tests.core.fulfillment.test_flags import placed, shop_at_now
from tests.desktop.dashboard.pilot import SMALL, dashboard
from tests.records import line

pytestmark = pytest.mark.anyio


async def test_an_order_shows_what_was_paid_and_a_ceiling_as_one():
    charges = {"discount": Decimal("40.20"), "discount_code": "SPRING", "shipping": Decimal(5)}
    shop_at_now(
        placed(1, 100, line("A", Decimal("0.5"), 536), fulfilments=[Fulfilment("partly_shipped")], **charges)
    )
    async with dashboard("orders", SMALL) as merchant:
        assert merchant.text.count("up to $232.80") == 2
        await merchant.press("enter")
        assert "Discount (SPRING) $40.20 · Shipping $5.00 · Tax $0.00 · Total $232.80" in merchant.text
        assert "0.5 $536.00 $268.00 $40.20 $227.80" in " ".join(merchant.text.split())
