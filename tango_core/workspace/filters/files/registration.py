"""A file is registered by lying in `tables/`, or by a JSON file there with its path and options."""

from pathlib import Path
from typing import Literal

from pydantic import ConfigDict, Field

from tango_core.sources.files import limits
from tango_core.sources.files.options import DateOrder, DecimalMark
from tango_core.workspace.config import BadConfig, parse
from tango_core.workspace.models.common import Part

DELIMITED = (".csv", ".tsv")
SUFFIXES = (*DELIMITED, ".parquet", ".jsonl", ".ndjson")


class Registration(Part):
    model_config = ConfigDict(strict=True)

    path: str = Field(min_length=1)
    description: str = Field("", max_length=300)
    # For the fields that Tango would take for something else.
    types: dict[str, Literal["text", "number", "date", "boolean"]] = Field(default_factory=dict)
    # Words that stand for an empty cell, such as "not stocked".
    blanks: list[str] = Field(default_factory=list)
    date_order: DateOrder | None = None
    decimal: DecimalMark | None = None
    encoding: str = "utf-8-sig"
    header_row: int | None = Field(None, ge=1, le=limits.HEADER_WITHIN_ROWS)


def registration_in(file: Path) -> Registration:
    """With an absolute path."""
    if file.suffix.lower() != ".json":
        return Registration(path=str(file))
    registration = parse(file, Registration)
    path = file.parent / Path(registration.path).expanduser()
    if path.suffix.lower() not in SUFFIXES:
        raise BadConfig(file, "path", f"it must end in one of {', '.join(SUFFIXES)}")
    return registration.model_copy(update={"path": str(path)})
