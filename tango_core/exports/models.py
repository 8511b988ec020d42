"""What an export reports back."""

from pathlib import Path
from typing import Literal

from tango_core.domain.replies import Reply

ExportFormat = Literal["csv", "xlsx", "jsonl"]


class Exported(Reply):
    path: Path
    format: ExportFormat
    # By table.
    rows: dict[str, int]
