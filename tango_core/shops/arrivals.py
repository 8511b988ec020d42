"""Files that have arrived in a watched folder: which belong together, and whether they continue the shop."""

from collections.abc import Sequence
from pathlib import Path

from tango_core.changes import continuity
from tango_core.domain.errors import TangoError
from tango_core.domain.import_questions import Answer
from tango_core.domain.records import Source
from tango_core.shops import registry
from tango_core.shops.access import open_database
from tango_core.shops.imports import with_remembered
from tango_core.sources.files import ReadOptions, file_sources
from tango_core.store.snapshot import Snapshot

# The file is read inside the transaction, and may have a million orders.
_SECONDS = 3_600


def doubt_about(paths: Sequence[Path], shop: str, chosen: Sequence[Answer] = ()) -> str | None:
    """Why the merchant must be asked first, or None. It changes nothing, and refuses what an import would."""
    sources = _sources(paths, shop, chosen)
    if (name := registry.find(shop)) is None:
        for source in sources:
            for _ in source.records():
                pass
        return continuity.NOTHING_TO_GO_BY
    with open_database(name).reading(_SECONDS) as connection:
        return continuity.doubt_about(Snapshot(connection, name), sources)


def exports_among(paths: Sequence[Path], shop: str) -> list[list[Path]]:
    """Each file alone, but for split tables, which are only read together."""
    alone = {path: _tables([path], shop) for path in paths}
    joined = [path for path in paths if not alone[path]]
    whole = _tables(paths, shop) if joined and len(paths) > 1 else None
    if not whole:
        return [[path] for path in paths]
    # A table that can be read alone is still a part if the others need it, as for their SKUs.
    parts = list(paths)
    for path in paths:
        rest = [other for other in parts if other != path]
        if (
            (own := alone[path])
            and (without := _tables(rest, shop))
            and sorted(without + own) == sorted(whole)
        ):
            parts, whole = rest, without
    return [parts, *([path] for path in paths if path not in parts)]


def _tables(paths: Sequence[Path], shop: str) -> list[tuple[str, str, str]] | None:
    """The name, format and SKU column of each, from the headers alone. None if they are refused."""
    try:
        return [
            (each.log.name, each.log.format, each.log.columns.get("sku", ""))
            for each in _sources(paths, shop)
        ]
    except TangoError:
        return None


def _sources(paths: Sequence[Path], shop: str, chosen: Sequence[Answer] = ()) -> list[Source]:
    return file_sources(paths, with_remembered(ReadOptions(chosen=chosen), shop))
