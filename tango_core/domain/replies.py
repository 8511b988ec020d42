"""The shapes that every question's arguments and answer share."""

import operator
import re
from datetime import date
from functools import partial
from typing import Annotated, Any, Self, TypedDict

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    WithJsonSchema,
    model_validator,
)
from pydantic.alias_generators import to_camel

from tango_core.domain.direction import unmarked
from tango_core.domain.periods import Period
from tango_core.domain.quantities import exact

MAX_FILTER_LENGTH = 200
MAX_ID_LENGTH = 1_000
# A lambda would double the time that writing a long reply takes.
_IS_NONE = partial(operator.is_, None)

# A quantity in an argument or a reply.
Units = Annotated[
    float,
    AfterValidator(exact),
    PlainSerializer(exact, Any),
    WithJsonSchema({"type": "number"}, "serialization"),
]


class Model(BaseModel):
    """Part of an answer: snake_case in Python, camelCase in JSON."""

    model_config = ConfigDict(
        alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True, defer_build=True
    )


class Echo(BaseModel):
    """Arguments repeated in an answer, under the arguments' own names."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True, defer_build=True)


class Reply(Model):
    shop: str
    currency: str
    as_of: str | None
    # They set the shop's names among figures.
    notes: list[Annotated[str, AfterValidator(unmarked)]]


class PagedReply(Reply):
    count: int
    total_matches: int
    next_cursor: str | None


class Header(TypedDict):
    shop: str
    currency: str
    as_of: str | None
    notes: list[str]


def _day(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if re.fullmatch(r"(19|2\d)\d\d-\d\d-\d\d", value, re.ASCII):
        try:
            return date.fromisoformat(value)
        except ValueError:
            pass
    raise ValueError("must be a real date written YYYY-MM-DD, such as 2026-01-31")


def _choice(value: Any) -> Any:
    return re.sub(r"[\s-]+|(?<=[a-z])(?=[A-Z])", "_", value).lower() if isinstance(value, str) else value


def _tidied(value: Any) -> Any:
    if isinstance(value, str):
        return value.strip()
    # JSON does not tell 5.0 from 5.
    return int(value) if isinstance(value, float) and value.is_integer() else value


def unless_none(description: str | None = None) -> Any:
    """A field that a reply leaves out where it does not apply, to keep rows short."""
    return Field(None, description=description, exclude_if=_IS_NONE)


# Lets "Last month" and "netSales" stand for "last_month" and "net_sales".
ANY_SPELLING = BeforeValidator(_choice)
Day = Annotated[date, BeforeValidator(_day)]
Text = Annotated[str, Field(max_length=MAX_FILTER_LENGTH)]
ProductName = Annotated[str, Field(max_length=MAX_ID_LENGTH, description="A SKU, product id or whole name.")]
Category = Text | None


class Query(BaseModel):
    """A question's arguments. A misspelt one is an error, because ignoring it would widen the answer."""

    model_config = ConfigDict(extra="forbid", validate_by_name=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        known = {field.alias or name for name, field in cls.model_fields.items()} | set(cls.model_fields)
        trimmed = {name: _tidied(value) for name, value in given.items()}
        return {
            name: value for name, value in trimmed.items() if value not in ("", None) or name not in known
        }


class PagedQuery(Query):
    limit: int | None = Field(None, ge=1)
    cursor: Text | None = Field(None, description="From nextCursor.")
    _first_row: int | None = None

    def starting_at(self, row: int) -> Self:
        """For a caller that scrolls to any row, and so has no cursor."""
        query = self.model_copy()
        query._first_row = row
        return query

    @property
    def first_row(self) -> int | None:
        return self._first_row


class PeriodQuery(Query):
    start: Day | None = Field(None, alias="from", description="First day, YYYY-MM-DD.")
    end: Day | None = Field(None, alias="to", description="Day after the last one.")

    @property
    def dates(self) -> Period:
        return Period.between(self.start, self.end)


class CategoryFilter(Echo):
    category: str | None


class Dates(Echo):
    start: date | None = Field(alias="from")
    end: date | None = Field(alias="to")

    @classmethod
    def of(cls, period: Period, **more: Any) -> Self:
        """An open end is null."""
        return cls(
            start=None if period.start == date.min else period.start,
            end=None if period.end == date.max else period.end,
            **more,
        )
