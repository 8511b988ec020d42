"""Redraws the README's picture of the dashboard: python -m assets.screenshot"""

import asyncio
import os
import tempfile
from pathlib import Path

from tests.desktop.dashboard.pilot import dashboard, wait_for_questions


async def main():
    async with dashboard(size=(132, 38)) as merchant:
        Path(__file__).with_name("dashboard.svg").write_text(
            merchant.app.export_screenshot(simplify=True), "utf-8"
        )


with tempfile.TemporaryDirectory() as os.environ["TANGO_DATA_DIR"]:
    os.environ.pop("NO_COLOR", None)
    asyncio.run(main())
    wait_for_questions()
