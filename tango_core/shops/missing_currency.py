"""A new shop whose files name no currency."""

from tango_core.catalog.models import ProductQuery
from tango_core.changes.models import ImportSummary
from tango_core.domain.advice import option
from tango_core.domain.errors import UnreadableFile
from tango_core.domain.import_questions import SAMPLE_ROWS, Answer, Choice, ImportQuestion, Sample
from tango_core.domain.money import UNKNOWN_CURRENCY, amount_text
from tango_core.orders.models import OrderSearch
from tango_core.shop import Shop

_USUAL = {
    "USD": "US dollars",
    "EUR": "Euros",
    "GBP": "Pounds sterling",
    "CAD": "Canadian dollars",
    "AUD": "Australian dollars",
}
_SEARCHED = 50


def ask_for_the_currency(shop: Shop, summary: ImportSummary) -> None:
    """Unless it has no prices to go by."""
    if not (sample := _amounts(shop)).rows:
        return
    first, *others = summary.files
    cause = f"No currency is named in {'these files' if others else first.name}."
    choices = [Choice(f"{name} ({code})", Answer("currency", code)) for code, name in _USUAL.items()]
    later = Choice("Leave it open", Answer("currency", UNKNOWN_CURRENCY), "amounts are shown without one")
    other = Choice("Another currency", Answer("currency", ""), "Its code, such as SEK")
    raise UnreadableFile(
        f"{cause} Give it with {option('currency', 'CODE')}.",
        [ImportQuestion("Which currency is this in?", cause, sample, (*choices, later), other)],
    )


def _amounts(shop: Shop) -> Sample:
    headings = "Order", "Date", "Total"
    orders = shop.browse_orders(OrderSearch(limit=_SEARCHED)).orders
    rows: list[tuple[str, object, float | None]] = [
        (each.id, each.placed_at[:10], each.total_amount) for each in orders
    ]
    if not any(amount for *_, amount in rows):
        headings = "Product", "SKU", "Price"
        rows = [(x.name, x.sku, x.price) for x in shop.products(ProductQuery(limit=_SEARCHED)).products]
    priced = [(*names, amount_text(amount, UNKNOWN_CURRENCY)) for *names, amount in rows if amount]
    return Sample.of(headings, priced[:SAMPLE_ROWS])
