"""`tango brief`."""

from typing import TYPE_CHECKING

import tango_core
from tango_desktop.cli.options import AsJson, HtmlFile, ShopName, check_html_is_alone
from tango_desktop.display.terminal import print_json, print_notes, say, say_answer, say_verbatim

if TYPE_CHECKING:
    from tango_core.briefing.models import Briefing


def brief(shop: ShopName = None, as_json: AsJson = False, html: HtmlFile = None) -> None:
    """Show the few things that matter this morning, the most money first."""
    check_html_is_alone(html, as_json)
    answer = tango_core.open_shop(shop).briefing()
    if html:
        from tango_core.domain.replies import Query
        from tango_desktop.views.saving import save_view

        save_view(html, "get_briefing", Query(), answer)
    elif as_json:
        print_json(answer)
    else:
        _print_briefing(answer)


def _print_briefing(briefing: "Briefing") -> None:
    say_answer(briefing.headline, briefing.shop)
    if briefing.day:
        say()
    for stretch in filter(None, (briefing.day, briefing.week)):
        say(f"{stretch.title}: {stretch.summary}", "  ")
    for number, item in enumerate(briefing.items, 1):
        say()
        say(f"{number}. {item.heading(briefing.currency)}", "   ", "bold")
        say(f"   {item.detail}\n   Next: {item.next_step}")
        say_verbatim(f"   {item.how.strip('`')}")
    print_notes(briefing.notes)
