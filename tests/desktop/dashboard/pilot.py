"""Using the dashboard as a merchant does: keys, clicks, and reading the screen."""

import asyncio
import threading
from contextlib import asynccontextmanager

from textual.events import Paste
from textual.widgets import Input

from tango_desktop.dashboard.app import Dashboard
from tango_desktop.dashboard.workers import THREAD_NAME

SMALL, LARGE = (80, 24), (160, 50)


async def settle(pilot):
    """Until the dashboard has seen the latest change, and nothing is loading."""
    for _ in range(2):
        pilot.app.look()
        await pilot.pause()
        while any(not worker.is_finished for worker in pilot.app.workers):
            await asyncio.sleep(0.01)
            await pilot.pause(0)
    await pilot.pause()


class Merchant:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await settle(self.pilot)

    async def type(self, text):
        await self.pilot.press(*text)
        await settle(self.pilot)

    async def click(self, words):
        """On the first place where the screen shows `words`."""
        y, line = next((y, line) for y, line in enumerate(self.lines) if words in line)
        await self.pilot.click(offset=(line.index(words), y))
        await settle(self.pilot)

    async def drop(self, text):
        self.app.post_message(Paste(text))
        await settle(self.pilot)

    async def sees(self, words):
        """By the dashboard's own timers."""
        async with asyncio.timeout(30):
            while words not in self.text:
                await self.pilot.pause(0.05)
        await settle(self.pilot)

    async def submit(self, **values):
        """Fills in the open form, and presses its button."""
        for name, value in values.items():
            control = self.app.screen.query_one(f"#{name}")
            control.value = str(value) if isinstance(control, Input) else value
        self.app.screen.query_one("#submit").press()
        await settle(self.pilot)

    @property
    def lines(self):
        update = self.app.screen._compositor.render_full_update()
        return ["".join(strip.text for strip in line) for line in update.strips]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def outcome(self):
        """What the open form says. On screen, the length of a path decides where its lines break."""
        shown = self.app.screen.query_one("#outcome")
        return str(shown.content) if shown.display else ""

    @property
    def row(self):
        return self.app.focused.row

    @property
    def told(self):
        return " ".join(each.message for each in self.app._notifications)


@asynccontextmanager
async def dashboard(section="overview", size=LARGE, shop=None, welcomes=False):
    async with Dashboard(shop, section, welcomes).run_test(size=size) as pilot:
        await settle(pilot)
        yield Merchant(pilot)


def wait_for_questions():
    """A dashboard that quits leaves its last question running, and that may still use the data folder."""
    for thread in threading.enumerate():
        if thread.name == THREAD_NAME:
            thread.join(10)
