"""Passes a bundle's sales on to its components, for a report on what is really in stock."""

import numpy as np
from sqlalchemy import select

from tango_core.sales.query import Sums
from tango_core.store.snapshot import Snapshot
from tango_core.store.tables import IS_BUNDLE, products


def pass_on_bundles(snapshot: Snapshot, sums: Sums) -> None:
    """A bundle's units go to its components, and its sales too, by their prices or else evenly."""
    bundles = snapshot.connection.execute(select(products.c.id, products.c.components).where(IS_BUNDLE)).all()
    prices = (
        [0, *snapshot.connection.scalars(select(products.c.price).order_by(products.c.id))] if bundles else []
    )
    for name in ("units", "units_sold") if bundles else ():
        sums.stored[name] = sums.stored[name].astype(float)
    for bundle, components in bundles:
        parts, units = (list(each) for each in zip(*components, strict=True))
        worth = np.multiply(
            units, [prices[x] for x in parts] if all(prices[x] for x in parts) else 1
        ).cumsum()
        for name in ("units", "units_sold"):
            sums.stored[name][parts] += sums.stored[name][bundle] * np.array(units)
        shares = np.rint(sums.stored["net_sales"][bundle] * worth / worth[-1]).astype(np.int64)
        sums.stored["net_sales"][parts] += np.diff(shares, prepend=0)
