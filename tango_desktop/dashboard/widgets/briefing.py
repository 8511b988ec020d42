"""The briefing: the day and the week, a line for each item, and the chosen item's detail."""

import re
from typing import TYPE_CHECKING

from textual import on
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import OptionList, Static

from tango_core.domain.text import counted
from tango_desktop.display import formats

if TYPE_CHECKING:
    from tango_core.briefing.models import Briefing, Item, Stretch

_VERDICTS = {
    "as_expected": ("within the usual range", "$text-muted"),
    "above": ("▲ unusually high", "bold $text-success"),
    "below": ("▼ unusually low", "bold $text-error"),
}


class BriefingPanel(Vertical):
    BORDER_TITLE = "Briefing"

    def __init__(self) -> None:
        super().__init__()
        self.items: list[Item] = []

    def compose(self) -> ComposeResult:
        yield Static("Reading the latest days…", id="outcomes")
        yield OptionList(id="briefing-items", compact=True)
        yield Static(id="briefing-detail")

    def say(self, message: str) -> None:
        self._fill(Content(message), [], "")

    def show(self, briefing: "Briefing") -> None:
        stretches = [each for each in (briefing.day, briefing.week) if each]
        width = max((len(each.title) for each in stretches), default=0)
        lines = [_outcome(each, width, briefing) for each in stretches]
        if not briefing.items:
            lines.append(Content.styled(briefing.headline, "bold"))
        self._fill(Content("\n").join(lines), briefing.items, briefing.currency)

    def _fill(self, outcomes: Content, items: "list[Item]", currency: str) -> None:
        self.query_one("#outcomes", Static).update(outcomes)
        listed = self.query_one(OptionList)
        chosen, self.items = listed.highlighted or 0, items
        stakes = [_about(item.money_at_stake, currency) for item in items]
        width = max(map(len, stakes), default=0)
        listed.set_options(
            Content.assemble((stake.rjust(width), "bold"), "  ", formats.plain(item.title))
            for stake, item in zip(stakes, items, strict=True)
        )
        listed.highlighted = min(chosen, len(items) - 1) if items else None
        self.set_class(bool(items), "has-items")
        self.border_subtitle = "by money at stake · Enter opens" if items else ""

    @on(OptionList.OptionHighlighted)
    def _explain(self, event: OptionList.OptionHighlighted) -> None:
        for item in self.items[event.option_index : event.option_index + 1]:
            parts = formats.plain(item.detail), (" Next: ", "bold"), formats.plain(item.next_step)
            self.query_one("#briefing-detail", Static).update(Content.assemble(*parts))


def _outcome(stretch: "Stretch", width: int, briefing: "Briefing") -> Content:
    orders = counted(stretch.orders, "order")
    in_money = briefing.judged_on == "sales"
    actual = formats.money(stretch.sales, briefing.currency) if in_money else orders
    parts: list[str | tuple[str, str]] = [(f"{stretch.title:{width}}  ", "$text-muted"), (actual, "bold")]
    if stretch.expected is not None:
        expected = _about(stretch.expected, briefing.currency) if in_money else f"{stretch.expected:g}"
        parts.append(f" against {expected} expected")
    if stretch.verdict:
        parts += ["  ", _VERDICTS[stretch.verdict]]
    return Content.assemble(*parts)


def _about(amount: float | None, currency: str) -> str:
    return re.sub(r"\.0+$", "", formats.money(amount and round(amount), currency))
