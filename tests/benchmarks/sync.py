"""A first sync from a fake Shopify, beside an import of the same orders from its export.

Run: python -m tests.benchmarks.sync [--orders N] [--pricing documented|reported]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.platforms import hosts, shopify_schema
from tests.platforms.books import Books
from tests.platforms.linked_shops import assert_equals_the_books
from tests.platforms.shopify import FakeShopify
from tests.platforms.shopify_exports import orders_export
from tests.support import TANGO

STANDARD_POINTS_PER_SECOND = 100
# Through a small process, because Linux counts a parent's memory in its child's peak.
USAGE_OF = (
    "import resource, subprocess, sys; subprocess.check_call(sys.argv[1:]); "
    "use = resource.getrusage(resource.RUSAGE_CHILDREN); print(use.ru_maxrss, use.ru_utime + use.ru_stime)"
)


def measured(*arguments):
    """Its reply, peak megabytes and CPU seconds."""
    command = [sys.executable, "-c", USAGE_OF, *TANGO, *map(str, arguments), "--json"]
    reply, _, usage = subprocess.check_output(command, text=True).strip().rpartition("\n")
    kilobytes, seconds = map(float, usage.split())
    return json.loads(reply), kilobytes / 1024, seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--orders", type=int, default=100_000)
    parser.add_argument("--pricing", choices=["documented", "reported"], default="documented")
    options = parser.parse_args()
    books = Books(orders=options.orders, families=500, days=1_000)
    books.has_fees = True
    with tempfile.TemporaryDirectory() as folder, FakeShopify(books) as fake:
        os.environ.update(fake.environment, TANGO_DATA_DIR=folder)
        # The wait is worked out from the points, not sat through.
        fake.growth, fake.bucket, fake.available = (
            getattr(shopify_schema, options.pricing.upper()),
            10**12,
            10**12,
        )
        # The points that had been spent when each export began. The last is that of the earlier orders.
        began, busy = [], 0.0

        def timed(request):
            nonlocal busy
            began.extend([fake.points] * (b"StartExport" in request.body))
            asked_at, answer = time.monotonic(), hosts.answered(fake, request)
            busy += time.monotonic() - asked_at
            return answer

        fake.meddle, started = timed, time.monotonic()
        first, peak, seconds = measured("link", "shopify", "--url", fake.url, "--shop", "mine")
        points, own = fake.points, time.monotonic() - started - busy
        assert_equals_the_books(fake)
        books.wait(minutes=15)
        reply, _, quiet_seconds = measured("sync")
        [quiet] = reply["syncs"]
        _, peer_peak, peer_seconds = measured(
            "import", orders_export(books, Path(folder, "o.csv")), "--shop", "file"
        )
    lines = sum(len(sale.lines) for sale in books.sales.values())
    print(f"{options.orders:,} orders, {lines:,} lines, {len(books.variants):,} variants")
    exported = sum(map(len, fake.bulk.storage.files.values()))
    print(f"Exports: {exported / 2**20:.0f} MB")
    print(f"First sync: {first['requests']:,} requests, {points:,} points")
    minutes, for_latest = (each / STANDARD_POINTS_PER_SECOND / 60 for each in (points, began[-1]))
    print(f"  {minutes:.1f} minutes at the standard rate, {for_latest:.1f} of them for the last 60 days")
    print(f"  {own:.0f} seconds besides the fake's (target: under 120)")
    print(f"  peak {peak:.0f} MB, {peak / peer_peak:.2f} times the import's (target: under 300 MB)")
    print(f"  {seconds:.0f} CPU seconds, {seconds / peer_seconds:.1f} times the import's")
    print(
        f"Nothing new: {quiet['requests']} requests, {quiet['apiPoints']} points, {quiet_seconds:.1f} CPU s"
    )


if __name__ == "__main__":
    main()
