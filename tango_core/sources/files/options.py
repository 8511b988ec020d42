"""What the person importing can say about files that do not say it themselves."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

DateOrder = Literal["dmy", "mdy"]
DecimalMark = Literal["point", "comma"]
DiscountUnit = Literal["amount", "unit", "order", "percent", "fraction"]


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a choice to the file, which is refused if it does not settle it."""

    encoding: str = "utf-8-sig"
    date_order: DateOrder | None = None
    decimal: DecimalMark | None = None
    # What a plain table's discount column holds: money off the line, each unit or the order, 15 for 15%,
    # or 0.15 for 15%.
    discount: DiscountUnit | None = None
    # When the products and stock were true. The default is the file's modification time.
    as_of: datetime | None = None
    # The column for each field that Tango would not find by itself. A blank leaves the field unread.
    columns: Mapping[str, str] = field(default_factory=dict)
    # What a plain table's own status words or codes mean, such as {"3": "cancelled"}.
    statuses: Mapping[str, str] = field(default_factory=dict)
    # Keeps a plain table's orders apart from another platform's that have the same numbers.
    channel: str | None = None
    # Whatever the file's name ends in.
    is_database: bool = False
    # Earlier `columns`, and those used in this reading, by the mark of their header.
    remembered: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    learned: dict[str, dict[str, str]] = field(default_factory=dict, init=False)
