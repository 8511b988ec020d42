"""Says which of a file's columns is which, with its first cells to go by."""

from collections.abc import Callable

from tango_core import BadRequest
from tango_core.domain.text import clip
from tango_core.sources.files.samples import Sample
from tango_desktop.dashboard.dialogs.fields import ChoiceField
from tango_desktop.dashboard.dialogs.form import Form
from tango_desktop.display.formats import words

_FIELDS = (
    *("order_id", "date", "sku", "name", "quantity", "price", "line_total", "discount"),
    *("subtotal", "total", "order_total", "tax", "shipping"),
    *("customer", "email", "country", "status", "currency", "category", "stock", "cost", "supplier"),
)
_ABOUT = (
    "Sales need an order id, a date, a quantity, and a SKU or name. Products need a SKU or name. "
    "Tango remembers your choice for files with this header."
)


def columns_form(sample: Sample, then: Callable[[dict[str, str]], object]) -> Form[dict[str, str]]:
    choices = {"": "None"} | {
        name: f"{name}: {', '.join(clip(cell, 20) for cell in cells)}" for name, cells in sample.cells.items()
    }
    fields = [ChoiceField(field, words(field), sample.found.get(field), choices=choices) for field in _FIELDS]

    def changed(**chosen: str | None) -> dict[str, str]:
        names = [name for name in chosen.values() if name]
        if twice := [name for name in names if names.count(name) > 1]:
            raise BadRequest(f"'{twice[0]}' is chosen twice. Give it one meaning.")
        return {field: name or "" for field, name in chosen.items() if name != sample.found.get(field)}

    return Form(f"Columns of {sample.name}", fields, changed, "Preview", then, _ABOUT)
