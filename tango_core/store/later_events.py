"""Adds to a synced order what an export shows to have happened since, as after the API has hidden it."""

from tango_core.domain.money import spread
from tango_core.store.bulk import Row
from tango_core.store.documents import Document


def with_later_events(synced: Document, exported: Document) -> Document:
    [order], lines, refunds, returned, _, _ = synced.by_name()
    [seen], _, seen_refunds, *_ = exported.by_name()
    document = Document._make(list(rows) for rows in synced)
    order["change_id"] = seen["change_id"]
    is_shipped = (order["status"], seen["status"]) == ("pending", "shipped") and seen["updated_at"] > order[
        "updated_at"
    ]
    if is_shipped or (seen["status"] == "cancelled" and order["status"] != "cancelled"):
        order |= {name: seen[name] for name in ("status", "cancelled_at")}
        order["updated_at"] = max(order["updated_at"], seen["updated_at"])
        document = document._replace(fulfilments=exported.fulfilments)
    if (more := sum(each["amount"] for each in seen_refunds) - sum(each["amount"] for each in refunds)) > 0:
        order["payment_status"] = seen["payment_status"]
        worth = [max(line["gross"] - line["discounts"], 0) for line in lines]
        *shares, shipping, tax = spread(more, [*worth, max(order["shipping"], 0), max(order["tax"], 0)])
        # Undated, so on the order's day.
        document.refunds.append((order["id"], len(refunds), "", order["day"], 0, more, -shipping, -tax, 0))
        back = {line["item_id"]: 0 for line in lines}
        for each in (*lines, *returned) if seen["payment_status"] == "refunded" else ():
            back[each["item_id"]] += each["units"]
        for line, share in zip(lines, shares, strict=True):
            units = max(back.pop(line["item_id"], 0), 0)
            row: Row = (
                order["id"],
                len(document.refund_lines),
                len(refunds),
                line["item_id"],
                -units,
                share,
                0,
                0,
            )
            document.refund_lines.append(row)
    return document._replace(orders=[tuple(order.values())])
