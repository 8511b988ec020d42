"""Whatever is done to a file, it is read or refused with a sentence."""

import os
import random
import re
from contextlib import suppress

import pytest

from tango_core import Order, TangoError
from tango_core.accounts.sales import account_for
from tango_core.sources.files import ReadOptions, file_sources
from tests.core.sources.files.samples import SAMPLES, write_tables
from tests.records import order, product, shop_with

pytestmark = pytest.mark.one_engine
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "60"))
CELLS = [
    "",
    "-1",
    "0",
    "1e999",
    "9" * 30,
    "1,5",
    "NaN",
    "\0",
    '"',
    "=1",
    "'",
    "0001-01-01",
    "31/31/31",
    "[]",
    "null",
]
OPTIONS = ReadOptions(statuses={"3": "cancelled", "4": "delivered"})
CELLS += [
    "2026-03-14T10:00+25:00",
    "2026-03-14T10:00:00+02:00",
    "1970-01-01",
    "²",
    "€",
    "\\ud800",
    "x" * 1100,
]


def spoilt(content, chance):
    for _ in range(chance.randint(1, 3)):
        at, kind = chance.randrange(len(content) or 1), chance.random()
        if kind < 0.6 and (words := list(re.finditer(rb"[\w.:/ -]+", content))):
            word = chance.choice(words)
            content = content[: word.start()] + chance.choice(CELLS).encode() + content[word.end() :]
        elif kind < 0.9:
            content = content[:at] + chance.randbytes(1) + content[at + 1 :]
        else:
            content = content[:at] + content[at + chance.randrange(200) :]
    return content


@pytest.mark.parametrize("name", [*SAMPLES, "csv", "jsonl", "xlsx", "db", "export"])
def test_only_clean_refusals(tmp_path, name):
    if name in SAMPLES:
        (path := tmp_path / name).write_text(SAMPLES[name], "utf-8")
    elif name == "export":
        path = shop_with(product("A", stock=1), order(1, "2026-03-14")).export(tmp_path / "out", "csv").path
    else:
        path = write_tables(tmp_path, name)
    chance, read = random.Random(name), 0
    for _ in range(ROUNDS):
        file = chance.choice(sorted(path.iterdir())) if path.is_dir() else path
        original = file.read_bytes()
        file.write_bytes(spoilt(original, chance))
        with suppress(TangoError):
            for record in (record for source in file_sources([path], OPTIONS) for record in source.records()):
                read += 1
                if isinstance(record, Order):
                    account_for(record, "USD")
        file.write_bytes(original)
    assert read or name == "xlsx"
