"""JSON Lines, with an object for each row, and Project Tango's state.json."""

import json
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from tango_core.domain.errors import UnreadableFile
from tango_core.sources.files import limits
from tango_core.sources.files.containers.files import File, mostly_empty
from tango_core.sources.files.containers.sheet import RowSheet, Sheet

_STATE_COLUMNS = {
    "products": ("id", "name", "sku", "price", "inventoryCount", "category", "tags", "description"),
    "orders": ("id", "customerName", "totalAmount", "status", "date"),
    "order_items": ("orderId", "position", "productId", "quantity"),
}


def sheets_in(file: File, encoding: str) -> list[Sheet]:
    if file.suffix == ".json":
        return _state(file)
    keys: dict[str, None] = {}
    filled = 0
    for count, row in enumerate(filter(None, _objects(file, encoding)), 1):
        keys.update(dict.fromkeys(row))
        if len(keys) > limits.MAX_COLUMNS:
            break
        filled += len(row)
        # Each row gets a cell for every key in the file.
        if limits.is_mostly_empty(count * len(keys), filled, file.share * limits.SPARE_CELLS):
            raise mostly_empty(file.name)
    header = list(keys)

    def rows() -> Iterator[Iterable[object]]:
        return (map(_flat, map(row.get, header)) if row else () for row in _objects(file, encoding))

    return [RowSheet(file.name, file.stem, file.modified_at, rows, header)]


def _objects(file: File, encoding: str) -> Iterator[dict[str, Any]]:
    with file.open_text(encoding) as text:
        for number, line in enumerate(text, 1):
            row = _parsed(line) if line.strip() else {}
            if not isinstance(row, dict):
                raise UnreadableFile(
                    f"{file.name}, row {number}: it is not one JSON object. Write each row like "
                    '{"sku": "MUG", "stock": 4}, on a line of its own.'
                )
            yield row


def _parsed(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _flat(value: object) -> object:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value


def _state(file: File) -> list[Sheet]:
    """As the three tables of state.db."""
    try:
        state = _parsed(file.read_whole())
        lines = [
            {**line, "orderId": order["id"], "position": position}
            for order in state["orders"]
            for position, line in enumerate(order["items"])
        ]
        tables = {"products": state["products"], "orders": state["orders"], "order_items": lines}
        rows = {
            title: [[_flat(row.get(name)) for name in names] for row in tables[title]]
            for title, names in _STATE_COLUMNS.items()
        }
    except (AttributeError, KeyError, TypeError):
        raise UnreadableFile(
            f"{file.name} is not Project Tango's state.json. Tango reads other JSON as JSON Lines: an object "
            "on each line, in a file named .jsonl."
        ) from None
    return [
        RowSheet(f"{file.name}, {title}", title, file.modified_at, partial(iter, rows[title]), list(names))
        for title, names in _STATE_COLUMNS.items()
    ]
