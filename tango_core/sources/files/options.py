"""What the person importing can say about files that do not say it themselves."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal

from tango_core.domain.advice import option
from tango_core.domain.errors import BadRequest
from tango_core.domain.import_questions import Answer, answered
from tango_core.domain.records import Lookalikes

DateOrder = Literal["dmy", "mdy"]
DecimalMark = Literal["point", "comma"]
DiscountUnit = Literal["amount", "unit", "order", "percent", "fraction"]
DISCOUNT_UNITS: dict[DiscountUnit, str] = {
    "amount": "money off the line",
    "unit": "money off each unit",
    "order": "money off the order",
    "percent": "15 is 15%",
    "fraction": "0.15 is 15%",
}


def check_encoding(name: str) -> None:
    try:
        io.TextIOWrapper(io.BytesIO(), name).close()
    except (LookupError, ValueError):
        raise BadRequest(
            f"'{name}' is not a text encoding. Give {option('encoding')} one such as cp1252 or utf-16."
        ) from None


def status_meanings(text: str) -> dict[str, str]:
    """From `3=cancelled, 4=delivered`."""
    pairs = (pair.partition("=") for pair in text.split(",") if pair.strip())
    return {word.strip(): meaning.strip() for word, _, meaning in pairs}


@dataclass(frozen=True)
class Answers:
    """What was said about files with one header. They count only where a file does not decide for itself."""

    date_order: DateOrder | None = None
    decimal: DecimalMark | None = None
    discount: DiscountUnit | None = None
    statuses: dict[str, str] = field(default_factory=dict)
    # Each channel that a series of files was put in, by their name without its dates. A blank is none.
    channels: dict[str, list[str]] = field(default_factory=dict)

    def updated(self, new: "Answers") -> "Answers":
        channels = {
            name: sorted({*self.channels.get(name, ()), *used}) for name, used in new.channels.items()
        }
        return Answers(
            new.date_order or self.date_order,
            new.decimal or self.decimal,
            new.discount or self.discount,
            self.statuses | new.statuses,
            self.channels | channels,
        )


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
    learned: dict[str, dict[str, str]] = field(default_factory=dict, kw_only=True)
    # Whether orders that look like stored ones are the same sales.
    lookalikes: Lookalikes | None = None
    # What was said about the shop's earlier files, and about these, by the mark of their header.
    earlier_answers: Mapping[str, Answers] = field(default_factory=dict)
    answers: dict[str, Answers] = field(default_factory=dict, kw_only=True)
    # The answers to the questions that earlier attempts at this import raised.
    chosen: Sequence[Answer] = ()

    def of(self, file: str) -> "ReadOptions":
        """With what was chosen for that file. It keeps what it learns where these options do."""
        values: dict[str, Any] = {
            topic: value
            for topic in ("date_order", "decimal", "discount", "channel")
            for value in answered(self.chosen, topic, file).values()
        }
        columns = {**self.columns, **answered(self.chosen, "column", file)}
        statuses = {**self.statuses, **answered(self.chosen, "status", file)}
        return replace(self, columns=columns, statuses=statuses, **values)

    def encoding_of(self, file: str) -> str:
        return answered(self.chosen, "encoding", file).get("", self.encoding)

    def keep(self, mark: str, answers: Answers) -> None:
        if answers != Answers():
            self.answers[mark] = self.answers.get(mark, Answers()).updated(answers)
