from decimal import Decimal

import tango_core
from tango_core.accounts.sales import account_for
from tests.calls import ask

SHOPIFY = """\
Name,Created at,Financial Status,Fulfillment Status,Total,Lineitem quantity,Lineitem name,Lineitem price,\
Lineitem fulfillment status,Payment Reference,Payment References
#1,2026-03-14 10:00,paid,partial,60,1,Mug,10,fulfilled,ch_3Na,ch_3Na + pi_3Na + c1234.1
#1,2026-03-14 10:00,,,,2,Cap,10,pending,,
#1,2026-03-14 10:00,,,,3,Pen,10,partial,,
#2,2026-03-14 11:00,paid,fulfilled,10,1,Mug,10,fulfilled,rXin_a1,in_a1-Zk
"""
SQUARE = """\
Date,Time,Item,Qty,Gross Sales,Discounts,Net Sales,Transaction ID,Itemization Type
2026-03-14,9:05:00,Cheddar,0.347,$8.33,$0.00,$8.33,T1,Physical Good
2026-03-15,9:05:00,Cheddar,-0.1,-$2.40,$0.00,-$2.40,T1,Physical Good
"""


def test_shopify_says_what_has_yet_to_ship(read):
    assert [line.unshipped for line in read(SHOPIFY)[0].lines] == [0, 2, None]


def test_of_shopifys_payment_references_only_stripes_are_kept(read):
    assert [order.references for order in read(SHOPIFY)] == [["ch_3Na", "pi_3Na"], []]


def test_square_sells_by_weight(read):
    sale, refund = read(SQUARE)
    assert [each.lines[0].quantity for each in (sale, refund)] == [Decimal("0.347"), Decimal("-0.1")]
    assert [account_for(each, "USD").amounts.net for each in (sale, refund)] == [833, -240]


def test_square_says_what_is_a_gift_card_whatever_its_name(tmp_path):
    (path := tmp_path / "items.csv").write_text(
        SQUARE + "2026-03-16,9:05:00,Treat,1,$25,$0,$25,T2,Gift Card\n"
    )
    tango_core.import_files([path])
    assert ask("sales_report")["totals"]["giftCardSales"] == 25


def test_shopify_asks_about_an_unknown_status_and_follows_the_answer(read, refusal):
    content = SHOPIFY.replace("paid,fulfilled", "gifted,fulfilled")
    assert "'gifted' (1 row)" in refusal(content)
    statuses = [read(content, statuses={"gifted": each})[1].status for each in ("sale", "cancelled", "quote")]
    assert statuses == ["shipped", "cancelled", "not_paid"]


def test_shopifys_other_columns_stand_in_for_a_missing_discount_and_refund(read):
    [order] = read(
        "Name,Created at,Financial Status,Subtotal,Total,Lineitem quantity,Lineitem name,Lineitem price\n"
        "#1,2026-03-14 10:00,refunded,18,18,2,Mug,10\n"
    )
    account = account_for(order, "USD")
    assert (account.amounts.discounts, account.refunds[0].amounts.returns) == (200, 1800)
