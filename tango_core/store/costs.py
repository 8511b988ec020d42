"""What selling has cost, as statements list it. A cost that two files list is stored once."""

from collections import Counter
from collections.abc import Sequence

from sqlalchemy import select

from tango_core.domain.identity import digest
from tango_core.domain.money import micros_per_minor, to_minor
from tango_core.domain.periods import day_number
from tango_core.domain.records import Cost
from tango_core.store.bulk import Row, chunks, insert_rows, next_id
from tango_core.store.documents import lookup_form
from tango_core.store.expressions import among
from tango_core.store.journal import Change
from tango_core.store.tables import costs


def add_costs(change: Change, of_one_source: Sequence[Cost], currency: str) -> Counter[str]:
    """How many were new and how many unchanged. `currency` is that of costs which name none."""
    rows: dict[str, Row] = {}
    seen: Counter[Row] = Counter()
    for cost in of_one_source:
        code = cost.currency or currency
        amount, day = to_minor(cost.amount, micros_per_minor(code)), day_number(cost.day)
        identity = cost.platform, day, cost.category, str(cost.amount.normalize()), lookup_form(cost.order)
        # Two equal charges on one day are two, in every file that has that day.
        seen[identity] += 1
        row = cost.platform, day, cost.category, amount, code, lookup_form(cost.order), cost.description
        rows[digest(repr((identity, seen[identity])))] = row
    for chunk in chunks(list(rows)):
        for key in change.connection.scalars(select(costs.c.key).where(among(costs.c.key, chunk))):
            del rows[key]
    numbered = enumerate(rows.items(), next_id(change.connection, costs))
    insert_rows(change.connection, costs, [(number, key, *row, change.id) for number, (key, row) in numbered])
    return Counter(new=len(rows), unchanged=len(of_one_source) - len(rows))
