"""Forecast errors and planning time beside statsforecast: `python -m tests.benchmarks.forecasts FOLDER`.

FOLDER keeps the imported shops between runs. Needs the `benchmark` extra and ../shared/data.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from statsforecast.models import ADIDA, IMAPA, TSB, CrostonClassic

import tango_core
from tango_core.planning.backtest import cases_at
from tango_core.planning.forecast.history import MOST_WEEKS
from tango_core.planning.models.forecast import BacktestQuery
from tango_core.planning.models.plan import PlanQuery
from tango_core.planning.past import Past
from tango_core.shops.locations import shop_file
from tests.benchmarks.scale import PEAK_OF
from tests.benchmarks.shop_files import write_shop
from tests.support import SHARED_DATA, TANGO

REAL_SHOPS = {"retail": "online-retail/*.gz", "denim": "shopify-[oi]*/denim_*.csv"}
PEERS = {"Croston": CrostonClassic(), "TSB": TSB(0.1, 0.1), "ADIDA": ADIDA(), "IMAPA": IMAPA()}
QUERY = BacktestQuery()


def opened(name, files):
    if not shop_file(name).exists():
        tango_core.import_files(files(), shop=name)
    return tango_core.open_shop(name)


def past_of(shop):
    with shop._database.reading(3_600) as connection:
        return Past(shop._snapshot(connection), QUERY.days)


def daily_series(past, end, chosen):
    """From the shop's first sale, over as many days as Tango reads."""
    daily = np.array([past.sold(day, day + 1)[chosen] for day in range(end - 7 * MOST_WEEKS, end)])
    return list(np.ascontiguousarray(daily[daily.any(axis=1).argmax() :].T))


def peer_forecast(model, series):
    return [model.forecast(each, QUERY.days)["mean"].sum() for each in series]


def accuracy(shop):
    past = past_of(shop)
    origins = past.origins(QUERY.days, QUERY.origins)
    cases = cases_at(past, origins, QUERY)
    series = [each for origin in origins for each in daily_series(past, origin, past.selling(origin))]
    expected = {"Tango": cases.expected, "30-day average": QUERY.days * cases.daily_average}
    expected["Always zero"] = 0 * cases.sold
    readings = {"from the first sale": [np.trim_zeros(each, "f") for each in series], "all days": series}
    for reading, given in readings.items():
        for name, model in PEERS.items():
            expected[f"{name}, {reading}"] = np.array(peer_forecast(model, given))
    print(f"\n{shop.name}, {len(series):,} cases\n| Model | Absolute error | Squared error | Summed bias |")
    for name, units in expected.items():
        error = units - cases.sold
        bias = error.sum() / cases.sold.sum()
        print(f"| {name} | {abs(error).mean():,.3f} | {(error**2).mean():,.3f} | {bias:+.1%} |")


def speed(shop):
    past = past_of(shop)
    series = daily_series(past, past.end, past.selling(past.end))
    runs = {
        # A shop that is kept would reuse its fitted forecast.
        "Tango": lambda: tango_core.open_shop(shop.name).plan_purchases(PlanQuery()),
        "IMAPA": lambda: peer_forecast(IMAPA(), series),
    }
    seconds = {name: [] for name in runs}
    for _ in range(3):
        for name, run in runs.items():
            start = time.perf_counter()
            run()
            seconds[name].append(time.perf_counter() - start)
    tango, imapa = (np.median(each) for each in seconds.values())
    print(f"\n{len(series):,} products: plan {tango:.2f} s, IMAPA {imapa:.2f} s, ratio {tango / imapa:.2f}")


def memory():
    command = [sys.executable, "-c", PEAK_OF, *TANGO, "plan", "--shop", "big", "--json"]
    peak = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()[-1]
    print(f"`tango plan --json` peaks at {int(peak) / 1024:.0f} MB")


def main():
    folder = Path(sys.argv[1])
    folder.mkdir(exist_ok=True)
    os.environ["TANGO_DATA_DIR"] = str(folder)
    big = opened("big", lambda: write_shop(folder, 1_000_000, 50_000))
    for name, pattern in REAL_SHOPS.items():
        accuracy(opened(name, lambda pattern=pattern: sorted(SHARED_DATA.glob(pattern))))
    speed(big)
    memory()


if __name__ == "__main__":
    main()
