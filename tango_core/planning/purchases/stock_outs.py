"""How one more order would move the days that its products run out."""

from collections.abc import Mapping
from datetime import date

import numpy as np

from tango_core.planning.models.plan import Policy
from tango_core.planning.outlook import Outlook
from tango_core.planning.purchases.needs import Needs
from tango_core.store.snapshot import Snapshot


def moved_stock_outs(
    snapshot: Snapshot, units: Mapping[str, float]
) -> dict[str, tuple[date | None, date | None]]:
    """By product key: the day without the order, and with it."""
    outlook = Outlook(snapshot)
    rows = [row for row in outlook.rows if row.key in units and row.kind == "goods" and row.stock is not None]
    needs = Needs(outlook, Policy(), rows)
    with_order, _ = needs.lasting(needs.stock - np.array([units[row.key] for row in rows], float))
    return {
        row.key: (needs.runs_out_on(at, needs.days_left), needs.runs_out_on(at, with_order))
        for at, row in enumerate(rows)
    }
