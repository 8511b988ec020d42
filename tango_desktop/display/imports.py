"""What came of an import, in words."""

from collections.abc import Iterator

from tango_core.changes.models import ImportSummary
from tango_core.domain.product_match import split_options
from tango_core.domain.text import counted, some_of
from tango_desktop.display.formats import spaced

_KINDS_NAMED = 3


def counts(summary: ImportSummary) -> Iterator[str]:
    """A line for each kind of thing that the files held."""
    if summary.orders:
        joined = f"{summary.joined_orders:,} found to be another order's payment, return or copy"
        yield f"Orders: {summary.orders}" + (f" ({joined})" if summary.joined_orders else "")
    if summary.products or summary.unmatched_products:
        yield f"Products: {', '.join(_of_products(summary))}"
    if summary.costs:
        astray = f"{summary.costs_without_order:,} for orders that the shop lacks"
        yield f"Costs: {summary.costs}" + (f" ({astray})" if summary.costs_without_order else "")
    if summary.customers:
        more = f"{summary.new_customers:,}" if summary.new_customers else "no"
        yield f"Customers: {summary.customers:,} read, and the shop has {more} more than before"


def _of_products(summary: ImportSummary) -> Iterator[str]:
    products = summary.products
    if products.new:
        yield f"{products.new:,} new"
    if products.updated:
        changes = ", ".join(f"{fact} of {count:,}" for fact, count in summary.product_changes.items())
        yield f"{products.updated:,} updated ({changes})"
    if products.unchanged:
        yield f"{products.unchanged:,} unchanged"
    if summary.unmatched_products:
        yield f"{summary.unmatched_products:,} not matched to any product"


def not_goods(summary: ImportSummary) -> Iterator[str]:
    """Only those that this import brought, and a product's variants as one."""
    found = [product for product in summary.not_goods if product.new]
    for kind in sorted({product.kind for product in found}):
        names = [product.product_name for product in found if product.kind == kind]
        titles = some_of(dict.fromkeys(split_options(name)[0] for name in names), _KINDS_NAMED)
        yield f"Taken as {spaced(kind)}, not as goods: {titles} ({counted(len(names), 'product')})."
