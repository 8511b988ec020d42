"""Redraws the README's picture of the views: python -m assets.views"""

import io
import os
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw

from tests.desktop.views.chat import Chat, chromium, host_script, serving_views, watched_page

SCALE, HEIGHT, GAP = 2, 700, 16
SALES = {"period": "last_12_months", "group_by": "month", "compare": "previous_year"}
# A host names its font. Debian has this one as fonts-inter.
STYLES = {"variables": {"--font-sans": "Inter, sans-serif"}}


def pictures():
    with chromium() as browser, serving_views() as server:
        for width, theme, tool, arguments in [
            (720, "light", "sales_report", SALES),
            (520, "dark", "plan_purchases", {"budget": 800, "supplier": "Loomfield Mills"}),
        ]:
            with watched_page(browser, width, device_scale_factor=SCALE) as page:
                Chat(page, server, host_script()).show(tool, arguments, theme=theme, styles=STYLES)
                page.wait_for_timeout(500)
                clip = {"x": 0, "y": 0, "width": width, "height": HEIGHT}
                yield Image.open(io.BytesIO(page.screenshot(clip=clip)))


def side_by_side(left, right):
    whole = Image.new("RGBA", (left.width + GAP * SCALE + right.width, left.height))
    for picture, x in ((left, 0), (right, whole.width - right.width)):
        edge, radius = (0, 0, picture.width - 1, picture.height - 1), 12 * SCALE
        ImageDraw.Draw(picture).rounded_rectangle(edge, radius, outline="#999", width=SCALE)
        ImageDraw.Draw(mask := Image.new("L", picture.size)).rounded_rectangle(edge, radius, 255)
        whole.paste(picture, (x, 0), mask)
    return whole


with tempfile.TemporaryDirectory() as os.environ["TANGO_DATA_DIR"]:
    side_by_side(*pictures()).save(Path(__file__).with_name("views.png"), optimize=True)
