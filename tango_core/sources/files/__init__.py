"""Sources that read exports and plain tables.

`containers` finds the tables, `layouts` says what each is, `data_rows` drops what is not data, `joins` adds
what related tables hold, and a module in `formats` turns the resulting `InputTable` into records.
"""

from collections.abc import Iterable
from os import PathLike

from tango_core.domain.records import Source
from tango_core.sources.files.options import ReadOptions

__all__ = ["ReadOptions", "file_sources"]


def file_sources(paths: Iterable[str | PathLike[str]], options: ReadOptions | None = None) -> list[Source]:
    """One source for each table. A header that Tango cannot use is refused here, at once."""
    # Every command imports `options`, and so this module; only an import needs the readers.
    from tango_core.sources.files.layouts import sources_at

    return sources_at(paths, options or ReadOptions())
