"""The numbers that stand for the orders' texts, such as countries, in the ledger."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import Connection, select

from tango_core.accounts.coded import Numbers
from tango_core.store.bulk import chunks, fetch_rows, insert_rows, next_id
from tango_core.store.ledger.tables import ledger_labels


def label_numbers(connection: Connection, dimension: str, texts: Sequence[str]) -> Numbers:
    """A number for each text, adding those that are new."""
    numbers, wanted = {"": 0}, set(texts) - {""}
    known = select(ledger_labels.c.text, ledger_labels.c.id).where(ledger_labels.c.dimension == dimension)
    for chunk in chunks(wanted):
        numbers.update(fetch_rows(connection, known.where(ledger_labels.c.text.in_(chunk))))
    if unknown := sorted(wanted - numbers.keys()):
        new = list(enumerate(unknown, next_id(connection, ledger_labels)))
        insert_rows(connection, ledger_labels, [(number, dimension, text) for number, text in new])
        numbers.update((text, number) for number, text in new)
    return np.fromiter(map(numbers.__getitem__, texts), np.int64, len(texts))


def labels_of(connection: Connection, dimension: str) -> dict[int, str]:
    known = select(ledger_labels.c.id, ledger_labels.c.text).where(ledger_labels.c.dimension == dimension)
    return {0: ""} | dict(fetch_rows(connection, known))
