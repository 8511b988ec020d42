"""What the person importing can say about files that do not say it themselves."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

DateOrder = Literal["dmy", "mdy"]
DecimalMark = Literal["point", "comma"]
DiscountUnit = Literal["amount", "percent", "fraction"]


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a choice to the file, which is refused if it does not settle it."""

    encoding: str = "utf-8-sig"
    date_order: DateOrder | None = None
    decimal: DecimalMark | None = None
    # What a plain table's discount column holds: money off the line, 15 for 15%, or 0.15 for 15%.
    discount: DiscountUnit | None = None
    # When the products and stock were true. The default is the file's modification time.
    as_of: datetime | None = None
