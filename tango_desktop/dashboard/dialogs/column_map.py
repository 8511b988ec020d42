"""Says which of a file's columns is which, with its first cells to go by."""

from collections.abc import Callable

from tango_core import BadRequest
from tango_core.domain.import_questions import Answer, ColumnsQuestion
from tango_core.domain.text import clip
from tango_desktop.dashboard.dialogs.fields import ChoiceField
from tango_desktop.dashboard.dialogs.form import Form
from tango_desktop.display.formats import plain, words

_FIELDS = (
    *("order_id", "date", "sku", "name", "quantity", "price", "line_total", "discount"),
    *("subtotal", "total", "order_total", "tax", "shipping"),
    *("customer", "email", "country", "status", "currency", "category", "stock", "cost", "supplier"),
)
_LABELS = {"sku": "SKU", "name": "Product name", "price": "Unit price"}
_ABOUT = (
    "Sales need an order id, a date, a quantity, and a SKU or name. Products need a SKU or name. "
    "Tango remembers your choice for files with this header."
)


def columns_form(
    question: ColumnsQuestion, verb: str, then: Callable[[list[Answer]], object]
) -> Form[list[Answer]]:
    choices = {"": "None"} | {
        name: f"{name}: {', '.join(clip(row[at], 20) for row in question.sample.rows if row[at])}"
        for at, name in enumerate(question.columns)
    }
    fields = [
        ChoiceField(x, _LABELS.get(x) or words(x), question.found.get(x), choices=choices) for x in _FIELDS
    ]

    def changed(**chosen: str | None) -> list[Answer]:
        names = [name for name in chosen.values() if name]
        if twice := [name for name in names if names.count(name) > 1]:
            raise BadRequest(f"'{twice[0]}' is chosen twice. Give it one meaning.")
        return question.answers(chosen)

    return Form(question.text, fields, changed, verb, then, f"{plain(question.cause)} {_ABOUT}")
