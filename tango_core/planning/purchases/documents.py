"""A purchase order as its supplier gets it. It shows no stock, price or sales figure."""

import io
from decimal import Decimal
from html import escape

from tango_core.domain.direction import unmarked
from tango_core.domain.money import amount_text, money_text
from tango_core.domain.quantities import as_stated, quantity_text
from tango_core.domain.spreadsheets import start_csv
from tango_core.planning.models.purchases import DocumentFormat, OrderedLine, PurchaseOrder

_COLUMNS = "purchase_order supplier date expected_on sku name quantity unit_cost line_total currency"
_STYLE = """
body { font: 11pt/1.4 system-ui, sans-serif; color: #111; max-width: 52em; margin: 2em auto; padding: 0 1em }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .2em 1.5em }
dt { color: #555 } dd { margin: 0 } p { white-space: pre-line }
table { width: 100%; border-collapse: collapse; margin: 2em 0 }
th, td { padding: .4em .6em; border-bottom: 1px solid #ccc; text-align: left; overflow-wrap: anywhere }
td, dd, p { unicode-bidi: plaintext }
th:nth-child(n+3), td:nth-child(n+3) { text-align: right; white-space: nowrap }
thead th { border-bottom: 2px solid #111 } tr { break-inside: avoid }
@media print { body { margin: 0; max-width: none } }
"""


def document(order: PurchaseOrder, shop: str, format: DocumentFormat) -> str:
    return unmarked(_csv(order) if format == "csv" else _page(order, shop))


def _csv(order: PurchaseOrder) -> str:
    text = io.StringIO()
    write = start_csv(text, _COLUMNS.split(), "\n")
    for line in order.lines or []:
        amounts = (amount_text(each, order.currency).replace(",", "") for each in (line.unit_cost, line.cost))
        figures = as_stated(line.quantity), *(each and Decimal(each) for each in amounts)
        days = order.created_on, order.expected_on
        write([order.id, order.supplier, *days, line.sku, line.product_name, *figures, order.currency])
    return text.getvalue()


def _page(order: PurchaseOrder, shop: str) -> str:
    lines = order.lines or []
    # A shop that knows no costs sends quantities only.
    width = 3 if order.cost is None else 5

    def row(tag: str, *cells: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells[:width])}</tr>"

    def line_row(line: OrderedLine) -> str:
        amounts = (amount_text(each, order.currency) for each in (line.unit_cost, line.cost))
        return row("td", line.sku, line.product_name, quantity_text(line.quantity), *amounts)

    facts = {
        "From": shop,
        "To": order.supplier,
        "Date": order.created_on,
        "Deliver by": order.expected_on,
        "Our reference": order.reference,
    }
    is_partial = order.cost is not None and any(line.cost is None for line in lines)
    total = "Total (amount of the priced lines only)" if is_partial else "Total"
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
            f"<title>Purchase order {order.id}</title>\n<style>{_STYLE}</style>",
            f"<h1>Purchase order {order.id}</h1>\n<dl>",
            *(f"<dt>{name}</dt><dd>{escape(str(value))}</dd>" for name, value in facts.items() if value),
            "</dl>\n<table>",
            f"<thead>{row('th', 'SKU', 'Product', 'Quantity', 'Unit cost', 'Amount')}</thead>",
            *map(line_row, lines),
            row("th", "", total, quantity_text(order.units), "", money_text(order.cost, order.currency)),
            "</table>",
            *([f"<p>{escape(order.note)}</p>"] if order.note else []),
            "</html>\n",
        ]
    )
