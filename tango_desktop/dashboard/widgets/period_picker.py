"""Chooses the days that a screen is about."""

from datetime import date
from typing import Any

from tango_core import BadRequest
from tango_core.domain.calendar import PeriodName, named_period
from tango_core.domain.periods import ONE_DAY
from tango_desktop.dashboard.dialogs.fields import DayField
from tango_desktop.dashboard.dialogs.form import Form
from tango_desktop.dashboard.widgets.choice import Choice
from tango_desktop.display.formats import words

# These end on the data's latest day, so that an old export does not open on an empty screen.
_LATEST: tuple[PeriodName, ...] = ("last_7_days", "last_30_days", "last_90_days", "last_12_months")
_BY_THE_CALENDAR = (
    "yesterday",
    "this_week",
    "this_month",
    "last_month",
    "this_year",
    "last_year",
    "all_time",
)
_ASK, _TYPED = "ask", "typed"
_CHOICES = {
    **{str(name): words(name).replace("Last", "Latest") for name in _LATEST},
    **{name: words(name) for name in _BY_THE_CALENDAR},
    _ASK: "Other dates…",
}


class PeriodPicker(Choice):
    def __init__(self, usual: PeriodName = "last_30_days") -> None:
        super().__init__(_CHOICES, usual, id="period")
        self._typed: dict[str, date] = {}

    def arguments(self, latest_day: date) -> dict[str, Any]:
        """For a query that takes a period."""
        if self.picked in _LATEST:
            period, _ = named_period(self.picked, latest_day)
            return {"start": period.start, "end": period.end}
        return self._typed if self.picked == _TYPED else {"period": self.picked}

    def pick(self, value: str) -> None:
        if value != _ASK:
            super().pick(value)
            return
        self.value = self.picked
        fields = [DayField("first", "First day", required=True), DayField("last", "Last day", required=True)]
        self.app.push_screen(Form("Other dates", fields, _days, "Show", self._use))

    def _use(self, dates: dict[str, date]) -> None:
        self._typed = dates
        self.offer({**_CHOICES, _TYPED: "Your dates"}, _TYPED)
        self.pick(_TYPED)


def _days(first: date, last: date) -> dict[str, date]:
    if last < first:
        raise BadRequest("The last day is before the first.")
    return {"start": first, "end": last + ONE_DAY}
