"""Notes are read whole: at the foot of a screen as far as they fit, and the rest under `n`."""

import pytest

from tests.desktop.dashboard.pilot import LARGE, SMALL, dashboard

pytestmark = pytest.mark.anyio
NOTES = [f"Note [{at}] has {'many words, ' * 8}and ends with {at}." for at in range(5)]


def flowing(merchant):
    """The words of the open dialog, or else of the screen."""
    screen = merchant.app.screen
    box = screen.query_one(".dialog VerticalScroll").region if screen.is_modal else screen.region
    return " ".join(" ".join(text[box.x : box.right] for text in merchant.lines[box.y : box.bottom]).split())


@pytest.mark.parametrize(("size", "whole", "more"), [(SMALL, 1, "n 4 more notes"), (LARGE, 5, "")])
async def test_only_whole_notes_are_shown_and_the_rest_are_counted(size, whole, more):
    async with dashboard("data", size) as merchant:
        merchant.app.screen.note("some", NOTES)
        await merchant.pilot.pause()
        assert f"• {' • '.join(NOTES[:whole])} {more}" in flowing(merchant)
        assert merchant.text.count("Note [") == whole
        await merchant.click("Note [0]")
        assert " ".join(NOTES[:4]) in flowing(merchant)


async def test_a_note_longer_than_the_room_says_how_to_read_on():
    note = f"{'A long story. ' * 40}The end."
    async with dashboard("data", SMALL) as merchant:
        merchant.app.screen.note("some", [note])
        await merchant.pilot.pause()
        assert "… n reads on" in flowing(merchant)
        await merchant.press("n")
        assert note in flowing(merchant)
