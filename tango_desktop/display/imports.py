"""What came of an import, in words."""

from collections.abc import Iterator

from tango_core.changes.models import ImportSummary
from tango_core.domain.text import some_of
from tango_desktop.display.formats import spaced


def counts(summary: ImportSummary) -> Iterator[str]:
    for what, outcomes in (
        ("Orders", summary.orders),
        ("Products", summary.products),
        ("Costs", summary.costs),
    ):
        if outcomes:
            yield f"{what}: {outcomes}"
    if summary.customers:
        yield f"Customers: {summary.customers:,}"


def not_goods(summary: ImportSummary) -> Iterator[str]:
    for kind in sorted({product.kind for product in summary.not_goods}):
        names = dict.fromkeys(product.product_name for product in summary.not_goods if product.kind == kind)
        yield f"Taken as {spaced(kind)}, and so in no units or rankings: {some_of(names, 12)}."
