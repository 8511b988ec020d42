"""What a new dashboard shows over its first screen: the tray's errand, the first start, or neither.

Most starts need neither, so the dialogs are imported only when they are due.
"""

from collections.abc import Callable

from textual.app import App

from tango_core.changes.models import ImportSummary
from tango_core.shops.first_start import take_first_start
from tango_desktop.dashboard.workers import Loader
from tango_desktop.errands import Errand, take_errand


def welcome(app: App[None], imported: Callable[[ImportSummary], object]) -> None:
    def show(due: Errand | bool) -> None:
        if isinstance(due, Errand) and not due.is_first_start:
            from tango_desktop.dashboard.dialogs.imports import start_import

            start_import(app, list(due.paths), due.shop, imported, due.answers)
        elif due:
            show_first_start(app, errand=due if isinstance(due, Errand) else None)

    Loader(app, lambda _: None).load(lambda: take_errand() or take_first_start(), show)


def show_first_start(app: App[None], shop: str | None = None, errand: Errand | None = None) -> None:
    from tango_desktop.dashboard.dialogs.first_start import FirstStart

    app.push_screen(FirstStart(shop, errand))
