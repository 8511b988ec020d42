"""Two documents of one order: which is the later, and whether one is only a part of the other."""

from collections.abc import Sequence
from typing import Any

from tango_core.domain.outlines import is_table
from tango_core.domain.records import NEVER_PAID
from tango_core.store.documents import Document

# An export of these is a snapshot, so an old file must not undo a refund that a newer one brought.
_SNAPSHOTS = {"shopify", "etsy", "stripe"}
_STAGES = {"pending": 1, "shipped": 2, "delivered": 3, "cancelled": 4}


def differ(new: Document, old: Document, column: str) -> bool:
    values = new.value(column), old.value(column)
    return all(values) and values[0] != values[1]


def are_unrelated(new: Document, old: Document) -> bool:
    """For an export without ids. Another time zone moves a day, and changes neither customer nor goods."""
    if new.value("platform") not in _SNAPSHOTS or (new.value("source_id") and old.value("source_id")):
        return False
    if abs(new.value("day") - old.value("day")) <= 1:
        return False
    items = [{line[0] for line in _as_written(each)} for each in (new, old)]
    return differ(new, old, "customer_id") or items[0].isdisjoint(items[1])


def is_older(new: Document, old: Document) -> bool:
    """A table may be corrected by hand, so there only the same lines at an earlier stage count as older."""
    if new.value("platform") in _SNAPSHOTS:
        return _progress(new) < _progress(old)
    now, before = (_STAGES.get(each.value("status"), 0) for each in (new, old))
    is_behind = now < before and new.value("updated_at") < old.value("updated_at")
    if not is_table(new.value("platform")) and (is_behind or new.value("priced") < old.value("priced")):
        return now <= before
    if new.value("day") != old.value("day") or _as_written(new) != _as_written(old):
        return False
    if _STAGES["cancelled"] in (now, before):
        return now < before
    if len(new.refunds) != len(old.refunds):
        return len(new.refunds) < len(old.refunds)
    if new.value("status") == "not_paid":
        # A quote comes before any order, and a failed payment before a good one.
        is_quote = not new.value("payment_status")
        return old.value("payment_status") == "paid" or before > (0 if is_quote else _STAGES["pending"])
    return 0 < now < before


def is_cut_from(part: Document, whole: Document) -> bool:
    """A file that was split by rows starts or ends within an order. It may spell the items otherwise."""
    few, all_lines = ([line[1:] for line in _as_written(each)] for each in (part, whole))
    return 0 < len(few) < len(all_lines) and few in (all_lines[: len(few)], all_lines[-len(few) :])


def _progress(document: Document) -> tuple[Any, ...]:
    """Grows as an order's life goes on."""
    [order], lines, refunds, *_ = document.by_name()
    return (
        order["priced"],
        order["platform"] == "stripe" and order["status"] != "not_paid",
        order["status"] == "cancelled",
        sum(refund["amount"] for refund in refunds),
        order["updated_at"],
        order["payment_status"] in NEVER_PAID,
        order["status"] in ("shipped", "delivered"),
        sum(line["quantity"] - line["unshipped"] for line in lines if line["unshipped"] is not None),
    )


def _as_written(document: Document) -> Sequence[tuple[Any, ...]]:
    """Item, quantity and price of each line."""
    return [line[2:5] for line in document.lines]
