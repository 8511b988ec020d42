"""Who bought, in a plain table."""

from itertools import repeat

from tango_core.domain.records import Buyer
from tango_core.sources.files import cells
from tango_core.sources.files.batch import Batch

BUYER_FIELDS = ("customer_id", "customer", "email", "city", "region", "country", "first_name", "last_name")
_NOBODY = frozenset(("guest", "anonymous", "unknown", "walk-in", "walk in", "none", "0"))


def read_buyers(batch: Batch) -> list[Buyer]:
    numbers, names = _of_somebody(batch, "customer_id"), _of_somebody(batch, "customer")
    if "last_name" in batch.columns:
        parts = zip(names, batch.texts("first_name"), batch.texts("last_name"), strict=True)
        names = [name or f"{first} {last}".strip() for name, first, last in parts]
    emails = [email if "@" in email else "" for email in batch.texts("email")]
    # An email is private wherever it is written, and an id or a name would reach the model.
    for column in (numbers, names):
        if "@" in "".join(column):
            for position, cell in enumerate(column):
                if "@" in cell and " " not in cell:
                    column[position], emails[position] = "", emails[position] or cell
    places = batch.texts("city"), batch.texts("region"), batch.read(cells.country, "country")
    return list(map(Buyer, numbers, names, emails, *places, repeat(True)))


def _of_somebody(batch: Batch, field: str) -> list[str]:
    return ["" if cell.lower() in _NOBODY else cell for cell in batch.identifiers(field)]
