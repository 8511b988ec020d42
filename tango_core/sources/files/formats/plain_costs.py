"""A plain table of costs: a date, a category and an amount.

A cost that two files list counts once, as does an order's amount that equals its statement's. Two equal rows
in one file are two costs. In a table that comes again under its name, a row with a new amount replaces the
old. If it has some of its earlier rows, it replaces all on the days that it spans.
"""

from collections.abc import Iterator
from functools import partial

from tango_core.domain.cost_rules import category_of
from tango_core.domain.records import TABLE, Cost
from tango_core.domain.text import fold
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Row
from tango_core.sources.files.data_rows import TOTALS
from tango_core.sources.files.formats.costs import read_costs
from tango_core.sources.files.formats.lines import marked_currency
from tango_core.sources.files.formats.plain_columns import COSTS, ORDER_LINES, note_unused_columns
from tango_core.sources.files.formats.sales_rows import Values
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.table import Format, InputTable, Unsuitable

_OF_SALES = ("sku", "price", "customer", "customer_id")
_INCOME = ("sale", "sales", "income", "revenue", "payout", "payouts")
_COUNTED_ELSEWHERE = (
    "cogs",
    "cost of goods",
    "cost of goods sold",
    "goods",
    "inventory",
    "stock",
    "vat",
    "sales tax",
)


def _recognise(header: Header) -> Columns | None:
    columns = header.find(COSTS)
    is_of_sales = header.has("product, product name") or any(header.has(ORDER_LINES[x]) for x in _OF_SALES)
    is_of_sales |= header.has(ORDER_LINES["order_id"], ORDER_LINES["quantity"])
    return columns if columns.keys() >= {"date", "category", "amount"} and not is_of_sales else None


def _read(table: InputTable) -> Iterator[Cost]:
    note_unused_columns(table)
    values = Values(table.numbers("amount"), table.dates("date"))
    amounts = (
        amount for batch in table.batches("amount") for amount in batch.read(values.numbers.amount, "amount")
    )
    signs = [amount < 0 for amount in amounts if amount]
    if sum(signs) > max(len(signs) / 2, 1):
        raise Unsuitable(
            "has mostly negative amounts, which Tango takes for credits. Write costs without a minus sign."
        )
    marked = "" if "currency" in table.filled else marked_currency(table, "amount")
    return read_costs(table, partial(_costs, table, values, marked), "totals row")


def _costs(table: InputTable, values: Values, currency: str, row: Row) -> Iterator[Cost]:
    if (word := row.text("category")) in TOTALS:
        return
    if not word:
        raise row.refusal("category", "the cell is empty. Write fees, shipping, ads, or a word such as rent.")
    if fold(word) in _INCOME:
        raise row.refusal("category", f"'{word}' is no cost. Delete the rows of income.")
    if fold(word) in _COUNTED_ELSEWHERE:
        table.remark("Profit already allows for goods sold and for tax, so these may count twice: {}.", word)
    if (amount := values.stated(row, "amount")) is None:
        raise row.refusal("amount", "the amount is missing. Fill it in, or delete the row.")
    if (category := category_of(word)) == "other":
        table.remark("These count as other expenses, and not as fees, shipping or ads: {}.", word)
    yield Cost(
        *(TABLE, values.needed_time(row, "date").date(), category, amount),
        currency=row.read(cells.currency, "currency") or currency,
        order=row.read(cells.identifier, "order_id"),
        description=row.text("description"),
        channel=row.text("channel") or table.options.channel or "",
        name=word if category == "other" else "",
    )


FORMAT = Format("Table of costs", _recognise, _read, ("date", "category"))
