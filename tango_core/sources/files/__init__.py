"""Sources that read exports and plain tables.

`opening` finds the files, `delimited` their rows and header, `tidying` drops what is not data, and a
module in `formats` turns the resulting `Table` into records.
"""

from collections.abc import Iterable
from os import PathLike

from tango_core.domain.records import Source
from tango_core.sources.files.options import ReadOptions

__all__ = ["ReadOptions", "file_sources"]


def file_sources(paths: Iterable[str | PathLike[str]], options: ReadOptions | None = None) -> list[Source]:
    """One source for each file or zip member. A header that Tango cannot use is refused here, at once."""
    # Every command imports `options`, and so this module; only an import needs the readers.
    from tango_core.sources.files.opening import files_at
    from tango_core.sources.files.source import FileSource

    return [FileSource(file, options or ReadOptions()) for path in paths for file in files_at(path)]
