import pytest

from tango_core import Cost, UnreadableFile
from tests.calls import ask
from tests.core.sources.files.samples import SAMPLES, figures

ORDERS, STATEMENT = "ebay-orders.csv", "ebay-transactions.csv"


def test_an_orders_summary_row_is_no_line(bring):
    assert bring(ORDERS).currency == "USD"
    assert figures() == [2, 4, 38, 0, 0, 15, 2, 55]
    assert [row["key"] for row in ask("sales_report", group_by="size")["rows"] if row["units"] == 1] == ["M"]


def test_holds_and_payouts_only_move_money(read):
    records = read(SAMPLES[STATEMENT])
    assert [(each.category, float(each.amount)) for each in records if isinstance(each, Cost)] == [
        ("fees", 2.9),
        ("shipping", 7.25),
        ("ads", 0.95),
        ("fees", -2.5),
    ]
    assert records.log.skipped == {"payout, hold or transfer": 2}


@pytest.mark.parametrize("files", [(ORDERS, STATEMENT), (STATEMENT, ORDERS)])
def test_a_statement_adds_its_refunds_to_the_orders(bring, files):
    for name in files:
        bring(name)
    assert figures(to="2026-04-20") == [2, 4, 38, 0, 0, 15, 2, 55]
    assert figures() == [2, 3, 38, 0, 10, 6, 2, 36]


def test_an_unknown_kind_of_row_is_not_guessed(bring):
    with pytest.raises(UnreadableFile, match=r"row 7.*'Windfall'"):
        bring(STATEMENT, SAMPLES[STATEMENT].replace("Hold", "Windfall"))
