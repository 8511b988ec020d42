"""A module for each format. To add one, define its `FORMAT` and list it here."""

from collections.abc import Sequence

from tango_core.domain.advice import option
from tango_core.domain.text import some_of
from tango_core.sources.files.containers.sheet import Candidate
from tango_core.sources.files.formats import (
    etsy,
    plain_orders,
    plain_products,
    plain_suppliers,
    shopify_customers,
    shopify_inventory,
    shopify_orders,
    shopify_products,
    square,
    stripe,
    unread,
    woocommerce,
)
from tango_core.sources.files.formats.plain_columns import LABELS
from tango_core.sources.files.header import Columns
from tango_core.sources.files.table import Format, Unknown, Unsuitable

# Platforms come first, because their headers would also pass for plain tables.
PLATFORMS = (
    shopify_orders.FORMAT,
    shopify_inventory.FORMAT,
    shopify_products.FORMAT,
    shopify_customers.FORMAT,
    woocommerce.FORMAT,
    etsy.FORMAT,
    square.FORMAT,
    stripe.FORMAT,
)
PLAIN = (plain_orders.FORMAT, plain_products.FORMAT, plain_suppliers.FORMAT)


def recognise(candidates: Sequence[Candidate]) -> tuple[Candidate, Format, Columns]:
    """The first row that is a header, its format, and where the fields are."""
    if not candidates:
        raise Unknown("is empty. Export it again.")
    for candidate in candidates:
        header = candidate.header
        unread.refuse(header)
        for format in (*PLATFORMS, *PLAIN):
            if columns := format.recognise(header):
                # Two columns that only describe a sale are no reason to refuse its figures.
                columns = {f: at for f, at in columns.items() if not (f in LABELS and header.is_repeated(at))}
                if twice := [header.names[at] for at in columns.values() if header.is_repeated(at)]:
                    raise Unsuitable(f"has two columns named '{twice[0]}'. Delete or rename one.")
                return candidate, format, columns
    widest = max(candidates, key=lambda each: sum(map(bool, each.header.names))).header
    raise Unknown(
        f"has no header that Tango knows (found: {some_of(filter(None, widest.names), 8)}). Order lines need "
        "order_id, date, sku, quantity and unit_price, and products need sku and name. Name the file's own "
        f"columns like {option('map', 'quantity=Menge')}."
    )
