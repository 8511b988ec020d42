"""The briefing's false alarms and caught stops on real shops: `python -m tests.benchmarks.briefing FOLDER`.

FOLDER keeps the imported shops between runs. Needs ../shared/data.
"""

import csv
import os
import random
import re
import shutil
import sys
from datetime import date, timedelta
from pathlib import Path

import numpy as np

import tango_core
from tango_core.briefing.briefing import Changes
from tango_core.briefing.history import History
from tango_core.domain.periods import Period
from tango_core.planning.demand import last_whole_day
from tango_core.sales.groups import groups_of
from tango_core.sales.query import Selection, add_up
from tango_core.shops.locations import shop_file
from tests.support import SHARED_DATA, tango_here

REAL_SHOPS = {
    "retail": "online-retail/*.gz",
    "denim": "shopify-[oi]*/denim_*.csv",
    "olist": "olist/*.csv",
    "pasta": "square/pasta_*.csv",
}
WEEKS, MORNINGS, SHUFFLES, SILENT_DAYS = 52, 182, 6, 3


def opened(name, files):
    if not shop_file(name).exists():
        tango_core.import_files(files(), shop=name, currency="USD")
    return tango_core.open_shop(name)


def mornings(shop):
    with shop._reading(3_600) as snapshot:
        last = last_whole_day(snapshot)
        for back in range(MORNINGS):
            yield History.up_to(snapshot, last - timedelta(back))


def shuffled(name, seed, folder):
    """The shop's last year with each weekday's days in another order: all its noise, and no change."""
    with tango_core.open_shop(name)._reading() as snapshot:
        last, first = last_whole_day(snapshot), snapshot.order_days[0]
    days = [last - timedelta(back) for back in range(min(7 * WEEKS, (last - first).days))]
    moved, chance = {}, random.Random(seed)
    for weekday in range(7):
        own = days[weekday::7]
        moved |= dict(zip(own, chance.sample(own, len(own)), strict=True))
    shutil.rmtree(folder, ignore_errors=True)
    tango_here("export", folder, "--shop", name)
    by = {}
    for path in (folder / f"{table}.csv" for table in ("orders", "order_lines", "order_events")):
        if not path.exists():
            continue
        with path.open(encoding="utf-8-sig", newline="") as file:
            head, *rows = csv.reader(file)
        if not by:
            placed = {row[0]: date.fromisoformat(row[head.index("date")][:10]) for row in rows}
            by = {order: moved[day] - day for order, day in placed.items() if day in moved}
        with path.open("w", encoding="utf-8", newline="") as file:
            kept = ([later(cell, by[row[0]]) for cell in row] for row in rows if row[0] in by)
            csv.writer(file).writerows([head, *kept])
    return sorted(folder.glob("*.csv"))


def later(cell, by):
    return f"{date.fromisoformat(cell[:10]) + by}{cell[10:]}" if re.match(r"[\d-]{10}T\d", cell) else cell


def alarms(history):
    """Whether there is any, and any but that a day or a week had no order, as on the shop's holidays."""
    changes = Changes(history)
    closed = [each.title for each in (changes.outcomes.day, changes.outcomes.week) if not each.orders]
    return bool(changes.items), any(not item.title.startswith(tuple(closed)) for item in changes.items)


def best_seller_is_caught(history):
    """With its orders a day. The family in most orders over four weeks loses its next three open days."""
    snapshot, period = history.snapshot, history.selection.period
    open_days = np.flatnonzero(history.shop().orders)
    if open_days[-1] < period.days - 1:
        return None
    silent = slice(open_days[-SILENT_DAYS], None)
    families = groups_of(snapshot, "product_family")
    before = Period.ending_on(period.start + timedelta(int(silent.start) - 1), 28)
    orders = add_up(snapshot, Selection(before), ["orders"], families.grouping)["orders"]
    orders[np.asarray(families.unranked)] = 0
    best = int(orders.argmax())
    items = families.grouping.groups == best
    own = history.sold(families, np.array([best])).orders[0]
    without = history._replace(selection=history.selection.only(item=~items))

    class Stopped(History):
        def shop(self):
            whole = super().shop()
            whole.orders[silent] = without.shop().orders[silent]
            return whole

        def sold(self, groups, chosen):
            sold = super().sold(groups, chosen)
            if groups.grouping.column == "item":
                for values in sold:
                    values[np.isin(chosen, groups.grouping.groups[items]), silent] = 0
            return sold

    name, found = families.describe([best])[0].label, Changes(Stopped(*history)).items
    caught = any(item.kind == "stopped" and item.title.startswith(name[:40]) for item in found)
    return caught, own[silent.start - 28 : silent.start].mean()


def main(folder):
    os.environ["TANGO_DATA_DIR"] = str(folder)
    print("shop    alarms when steady  but for closures  as it was  best seller a day  caught in 3 days")
    for name, pattern in REAL_SHOPS.items():
        shop = opened(name, lambda pattern=pattern: sorted(SHARED_DATA.glob(pattern)))
        steady = [
            alarms(history)
            for seed in range(SHUFFLES)
            for history in mornings(opened(f"{name}-{seed}", lambda: shuffled(name, seed, folder / "days")))  # noqa: B023
        ]
        any_alarm, while_open = np.mean(steady, axis=0)
        real, trials = [], []
        for history in mornings(shop):
            real.append(bool(Changes(history).items))
            trials += filter(None, [best_seller_is_caught(history)])
        caught, pace = zip(*trials, strict=True)
        print(
            f"{name:8}{any_alarm:18.1%}{while_open:18.1%}{np.mean(real):11.1%}"
            f"{np.median(pace):19.1f}{np.mean(caught):18.0%}",
            flush=True,
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
