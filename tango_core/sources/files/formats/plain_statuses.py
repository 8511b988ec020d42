"""A plain table's status words. Those that Tango does not know are asked about, and never guessed."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from tango_core.accounts.coded import Coded
from tango_core.domain.advice import option
from tango_core.domain.errors import BadRequest
from tango_core.domain.statuses import QUOTE, Standing, payment_standing, standing, with_payment
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Batch, Row
from tango_core.sources.files.block import Block
from tango_core.sources.files.formats.plain_columns import NO_LINES
from tango_core.sources.files.questions.statuses import MEANINGS, UnknownStatuses
from tango_core.sources.files.table import InputTable

# A column named Type may as well hold the kind of product.
_ALSO_GOODS = ("draft", "cart", "concept", "offer", "oferta", "offert")
_FIELDS = ("status", "payment", "row_type", "returned", "cancelled")
_DATE = re.compile(r"\d[-/.]\d+[-/.]\d|[a-z]{3}.*\d{4}", re.IGNORECASE)
_YES, _NO = (
    ("y", "x", "t", "ja", "oui", "si", "sí", "sim"),
    ("", "n", "f", "nein", "non", "nee", "não", "nat"),
)


class Statuses:
    def __init__(self, table: InputTable, words: Mapping[str, str] | None = None) -> None:
        """`words` are a platform's own, each with an ordinary word for it."""
        self._table = table
        given = table.options.statuses
        if wrong := [meaning for meaning in given.values() if not (meaning and standing(meaning).is_known)]:
            raise BadRequest(
                f"{option('status')} does not know '{wrong[0]}'. Use one of: {', '.join(MEANINGS)}."
            )
        answers = {**(words or {}), **table.earlier.statuses, **given}
        self._meanings = {cells.keyword(word): meaning for word, meaning in answers.items()}
        self._recalled = table.earlier.statuses.keys() - set(map(cells.keyword, given))
        self._standing = lru_cache(maxsize=256)(self._read)
        # A lone column of payments is found as the status.
        name = table.places.columns.get("status", "").lower()
        self._is_of_payments = "payment" in name or "financial" in name
        self._ask_about_the_unknown()

    def of(self, batch: Batch) -> list[Standing]:
        return batch.read(self._standing, *_FIELDS)

    def of_row(self, row: Row) -> Standing:
        return self.of(row.batch.only([row.position], *_FIELDS))[0]

    def of_block(self, block: Block) -> Coded[Standing]:
        return block.read(self.of, *_FIELDS)

    def _read(self, status: str, payment: str, row_type: str, returned: str, cancelled: str) -> Standing:
        if _is_marked(cancelled, "cancelled"):
            return Standing("cancelled", is_of_the_line=not _DATE.search(cancelled))
        if standing(cells.text(row_type)) == QUOTE and cells.keyword(row_type) not in _ALSO_GOODS:
            return QUOTE
        found = with_payment(self._of_the_order(status), payment_standing(self._meaning(payment)))
        if found == standing("failed"):
            # It may be tried again, and a later file could not bring a cancelled order back.
            return found._replace(status="not_paid")
        if _is_marked(returned, "returned"):
            return found._replace(payment="refunded", is_of_the_line=True)
        return found

    def _of_the_order(self, cell: str) -> Standing:
        found = standing(word := self._meaning(cell))
        return payment_standing(word) if self._is_of_payments and not found.is_known else found

    def _meaning(self, cell: str) -> str:
        if (word := cells.keyword(cell)) in self._recalled:
            self._table.recalled.use_status(word, cell)
        return self._meanings.get(word) or cells.text(cell)

    def _ask_about_the_unknown(self) -> None:
        rows: Counter[str] = Counter()
        fields: dict[str, str] = {}
        readers = {
            "status": self._of_the_order,
            "payment": lambda cell: payment_standing(self._meaning(cell)),
        }
        for field in filter(self._table.filled.__contains__, readers):
            for block in self._table.blocks(field, NO_LINES):
                is_unknown = block.parse(readers[field], field).flags(lambda state: not state.is_known)
                # An order without items is no sale, whatever its status.
                if words := list(block.take(is_unknown & ~block.are_filled(NO_LINES)).texts(field)):
                    rows.update(words)
                    fields |= dict.fromkeys(words, field)
        if rows:
            raise UnknownStatuses(self._table, _one_spelling(rows), fields)


def _is_marked(cell: str, field: str) -> bool:
    """By a yes, or by the date on which it happened. Databases write a date of zeros for none."""
    word = cells.keyword(cell)
    if (flag := cells.flag(cell)) is not None:
        return flag
    if word in _NO or word.startswith("not_") or not word.strip("0_.:/"):
        return False
    if word in _YES or _DATE.search(cell) or standing(word) == standing(field):
        return True
    raise cells.Undecided(
        cell,
        f"is neither yes nor no. Leave the column unread with {option('map', f'{field}=')} or, if it holds "
        f"money that went back, name it with {option('map', 'refund=NAME')}.",
        "column",
    )


def _one_spelling(rows: Counter[str]) -> dict[str, int]:
    """The commonest first."""
    spellings: dict[str, str] = {}
    merged: Counter[str] = Counter()
    for word, count in rows.most_common():
        merged[spellings.setdefault(cells.keyword(word), word)] += count
    return dict(merged.most_common())
