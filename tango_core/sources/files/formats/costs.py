"""What the formats that list only costs share."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from tango_core.domain.records import Cost
from tango_core.sources.files.batch import Row
from tango_core.sources.files.table import InputTable


def each_row(table: InputTable) -> Iterator[Row]:
    for batch in table.batches():
        table.log.rows += len(batch)
        yield from batch.rows(0, len(batch))


def read_costs(
    table: InputTable, costs_in: Callable[[Row], Iterable[Cost]], not_a_cost: str
) -> Iterator[Cost]:
    """`not_a_cost` says what a row that gives none is. A shop without a currency takes the usual one."""
    currencies = Counter[str]()
    for row in each_row(table):
        found = list(costs_in(row))
        currencies.update(cost.currency for cost in found)
        table.log.skipped.update([] if found else [not_a_cost])
        yield from found
    table.log.currency = max(sorted(currencies), key=currencies.__getitem__, default="")
