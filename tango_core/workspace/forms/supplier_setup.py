"""What the supplier set-up does to the shop."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from tango_core.catalog.lookup import one_product
from tango_core.changes.models import UpdateQuery
from tango_core.domain.text import counted, one_line, some_of
from tango_core.store.snapshot import Snapshot
from tango_core.workspace.draft_changes import Applier, Plan, as_query, updating

NAME = "supplier_setup"


def _plan(snapshot: Snapshot, answers: Mapping[str, Any]) -> Plan:
    supplier, days = one_line(answers["supplier"]), answers["lead_time_days"]
    pack, least = answers.get("case_pack"), answers.get("min_order")
    rows = [one_product(snapshot, each["sku"]) for each in answers["products"]]
    # An earlier supplier's pack or a product's own lead time would outrank what was just answered.
    products = [
        {
            "sku": row.key,
            "supplier": supplier,
            "case_pack": pack or (row.case_pack and 1),
            "min_order": least,
            "lead_time_days": None if row.lead_time_days is None else days,
        }
        for row in rows
    ]
    query = as_query(
        UpdateQuery, {"products": products, "suppliers": [{"supplier": supplier, "lead_time_days": days}]}
    )

    make = partial(updating, snapshot, query)
    terms = [f"lead time {counted(days, 'day')}", f"packs of {pack:,}" if pack else "no packs"]
    terms += [] if least is None else [f"at least {least:,} of each"]
    kept = [f"{row.name} ({row.min_order:,})" for row in rows if least is None and row.min_order]
    notes = (
        [f"An earlier minimum order stays for {some_of(kept)}. A `min_order` of 0 removes it."]
        if kept
        else []
    )
    return Plan(f"Buy {some_of(row.name for row in rows)} from {supplier}: {', '.join(terms)}.", make, notes)


APPLIER = Applier("edit", _plan)
