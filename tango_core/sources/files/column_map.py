"""Columns that the merchant has named with `--map`, now or for the same header before."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from tango_core.domain.errors import BadRequest
from tango_core.domain.text import clip, some_of
from tango_core.sources.files.containers.sheet import Candidate, Headed
from tango_core.sources.files.formats import platform_of
from tango_core.sources.files.formats.plain_columns import MAPPABLE
from tango_core.sources.files.options import ReadOptions
from tango_core.sources.files.table import Unsuitable


def applied(headed: Sequence[Headed], options: ReadOptions) -> list[Headed]:
    """A given mapping goes to each table that has one of its columns."""
    if unknown := [field for field in options.columns if field not in MAPPABLE]:
        raise BadRequest(
            f"`--map` has no field '{clip(unknown[0], 40)}'. Choose from: {', '.join(MAPPABLE)}."
        )
    result = [(sheet, _mapped(candidates, options.of(sheet.name))) for sheet, candidates in headed]
    used = {field for _, tops in result for top in tops[:1] for field in top.header.mapping}
    if missing := [name for field, name in options.columns.items() if name and field not in used]:
        widest = [max(tops, key=lambda top: len(top.header.names)) for _, tops in headed if tops]
        found = some_of((name for top in widest for name in top.header.names if name), 20)
        raise BadRequest(f"No file has a column named '{clip(missing[0], 60)}'. They have: {found}.")
    return result


def notes_on(name: str, headed: Sequence[Headed]) -> list[str]:
    return [
        f"Columns were read as mapped: {', '.join(f'{field}={column}' for field, column in mapping.items())}."
        for sheet, tops in headed
        if sheet.name == name and tops and (mapping := tops[0].header.mapping)
    ]


def _mapped(candidates: list[Candidate], options: ReadOptions) -> list[Candidate]:
    def wanted(top: Candidate) -> Mapping[str, str]:
        given = {
            field: name
            for field, name in options.columns.items()
            if not name or top.header.named(name) is not None
        }
        # A price column that nobody named would otherwise outrank the total.
        if given.get("line_total") and given.keys().isdisjoint(("price", "unit_price")):
            given["unit_price"] = ""
        earlier = options.learned.get(top.header.mark) or options.remembered.get(top.header.mark, {})
        if earlier and not given and _is_a_platforms(top):
            return {}
        # A column that is named anew leaves the field that it had.
        return {
            field: name for field, name in earlier.items() if not name or name not in given.values()
        } | given

    def named(top: Candidate) -> tuple[int, int]:
        return sum(map(bool, wanted(top).values())), sum(map(bool, top.header.names))

    best = max(candidates, key=named, default=None)
    if best is None or not wanted(best):
        return candidates
    header = best.header.mapped(wanted(best), MAPPABLE)
    options.learned[best.header.mark] = dict(header.mapping)
    return [best._replace(header=header)]


def _is_a_platforms(top: Candidate) -> bool:
    """It was mapped before Tango knew it, and a plain table's reading of it is worse."""
    with suppress(Unsuitable):
        return platform_of(top.header) is not None
    return False
