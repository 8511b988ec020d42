"""A plain table of bundles, with a row for each component.

A bundle's rows replace its earlier ones, and a quantity of 0 takes a component out. A bundle may have 200
components, nested 10 deep.
"""

from collections.abc import Iterator

from tango_core.domain.bundles import BUNDLE_TABLE, MOST_COMPONENTS
from tango_core.domain.quantities import exact
from tango_core.domain.records import Product
from tango_core.domain.spellings import plain
from tango_core.sources.files import cells
from tango_core.sources.files.formats.plain_columns import note_unused_columns
from tango_core.sources.files.header import Columns, Header
from tango_core.sources.files.row_groups import grouped_rows
from tango_core.sources.files.table import Format, InputTable, Unsuitable

_COLUMNS = {
    "bundle_sku": "bundle sku, kit sku, set sku, bundle, kit, bundle id, parent sku",
    "component_sku": "component sku, part sku, child sku, component, component id",
    "quantity": "quantity, qty, component quantity, component qty, quantity per bundle, qty per bundle",
}


def _recognise(header: Header) -> Columns | None:
    columns = header.find(_COLUMNS)
    if not {"bundle_sku", "component_sku"} <= columns.keys():
        return None
    if "quantity" not in columns:
        raise Unsuitable(
            "lists bundles, but not how many of each component they hold. Add a quantity column."
        )
    return columns


def _key(sku: str) -> str:
    return plain(cells.required_identifier(sku))


def _read(table: InputTable) -> Iterator[Product]:
    note_unused_columns(table)
    numbers = table.numbers("quantity")
    for rows in grouped_rows(table, _key, "bundle_sku"):
        bundle = rows[0].read(cells.required_identifier, "bundle_sku")
        held: dict[str, tuple[str, float]] = {}
        for row in rows:
            sku, units = (
                row.read(cells.required_identifier, "component_sku"),
                row.read(numbers.quantity, "quantity"),
            )
            if units is None or units < 0:
                raise row.refusal("quantity", "it must say how many one bundle holds, or 0 to take it out.")
            if plain(sku) == plain(bundle):
                raise row.refusal(
                    "component_sku", "a bundle cannot hold itself. Correct it, or delete the row."
                )
            if held.setdefault(plain(sku), (sku, exact(units)))[1] != exact(units):
                raise row.refusal("quantity", "an earlier row gives this component another. Keep one.")
        if len(held) > MOST_COMPONENTS:
            raise rows[0].refusal("bundle_sku", f"a bundle holds at most {MOST_COMPONENTS} components.")
        components = [each for each in held.values() if each[1]]
        yield Product(BUNDLE_TABLE, table.as_of, sku=bundle, components=components)


FORMAT = Format("Table of bundles", _recognise, _read, ("bundle_sku", "component_sku"))
