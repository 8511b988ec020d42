"""Redraws the icons and the picture of the tray's menu. Run on Linux: python -m assets.redraw"""

import os
import tempfile
from pathlib import Path

from tango_desktop.tray.icon import draw_icon
from tests.desktop.tray import steps
from tests.desktop.tray.screen import eventually, virtual_screen
from tests.support import TANGO

HERE = Path(__file__).parent
PANEL = 32

draw_icon(256).save(HERE / "icon.png")
draw_icon(256, attention=True).save(HERE / "icon-attention.png")

with tempfile.TemporaryDirectory() as home, virtual_screen(Path(home)) as screen:
    os.environ.update(HOME=home, XDG_CONFIG_HOME=home, TANGO_DATA_DIR=home)
    screen.start([*TANGO, "tray"])
    steps.decline_the_welcome(screen)
    steps.ask(steps.connect_with_a_click(screen))
    eventually(lambda: screen.row("Last used by"))
    screen.open_menu()
    picture = screen.picture()
    _, _, right, bottom = picture.crop((0, PANEL, *picture.size)).getbbox()
    picture.crop((0, 0, right, PANEL + bottom)).save(HERE / "tray-menu.png", optimize=True)
