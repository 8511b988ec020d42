"""A module for each format. One that defines a `FORMAT` is found by itself."""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from tango_core.domain.advice import option
from tango_core.domain.text import some_of
from tango_core.sources.files.containers.sheet import Candidate
from tango_core.sources.files.formats import (
    plain_costs,
    plain_orders,
    plain_products,
    plain_suppliers,
    unread,
)
from tango_core.sources.files.formats.plain_columns import LABELS
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.table import Format, Unknown, UnknownHeader, Unsuitable

_PLAIN = (plain_costs.FORMAT, plain_orders.FORMAT, plain_products.FORMAT, plain_suppliers.FORMAT)


@cache
def _platforms() -> list[Format]:
    modules = (import_module(f"{__name__}.{each.name}") for each in iter_modules(__path__))
    return [each.FORMAT for each in modules if hasattr(each, "FORMAT") and each.FORMAT not in _PLAIN]


def platform_of(header: Header) -> tuple[Format, Columns] | None:
    """One platform's refusal stands only if the header is no other's."""
    refusals = []
    for format in _platforms():
        try:
            if columns := format.recognise(header):
                return format, columns
        except Unsuitable as refusal:
            refusals.append(refusal)
    if refusals:
        raise refusals[0]
    unread.refuse(header)
    return None


def recognise(candidates: Sequence[Candidate]) -> tuple[Candidate, Format, Columns]:
    """The first row that is a header, its format, and where the fields are."""
    if not candidates:
        raise Unknown("is empty. Export it again.")
    for candidate in candidates:
        header = candidate.header
        # Platforms come first, because their headers would also pass for plain tables.
        plain = ((format, columns) for format in _PLAIN if (columns := format.recognise(header)))
        if found := platform_of(header) or next(plain, None):
            # Two columns that only describe a sale are no reason to refuse its figures.
            columns = {f: at for f, at in found[1].items() if not (f in LABELS and header.is_repeated(at))}
            if twice := [header.names[at] for at in columns.values() if header.is_repeated(at)]:
                raise Unsuitable(f"has two columns named '{twice[0]}'. Delete or rename one.")
            return candidate, found[0], columns
    widest = max(candidates, key=lambda each: sum(map(bool, each.header.names))).header
    raise UnknownHeader(
        f"has no header that Tango knows (found: {some_of(filter(None, widest.names), 8)}).",
        "Order lines need order_id, date, sku, quantity and unit_price, products need sku and name, and "
        "costs need date, category and amount. Name the file's own columns like "
        f"{option('map', 'quantity=Menge')}.",
    )
