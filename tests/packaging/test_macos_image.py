import plistlib

from tango_core.shops import locations
from tests.desktop.tray import steps
from tests.packaging.program import NEEDS_THE_BUILD, run

pytestmark = NEEDS_THE_BUILD


def test_the_app_connects_once_it_is_copied_from_the_image(download, home, tmp_path):
    app, volume = home / "Applications" / "Tango.app", tmp_path / "volume"
    run("hdiutil", "attach", download(".dmg"), "-nobrowse", "-readonly", "-mountpoint", volume)
    try:
        run("ditto", volume / "Tango.app", app)
        assert (volume / "THIRD-PARTY-LICENCES.txt").is_file()
    finally:
        run("hdiutil", "detach", volume, "-force")
    run("codesign", "--verify", "--deep", app)
    details = plistlib.loads((app / "Contents" / "Info.plist").read_bytes())
    assert (details["CFBundleExecutable"], details["LSUIElement"]) == ("tango-tray", True)

    run(app / "Contents" / "MacOS" / "tango", "connect", "claude-desktop")
    assert steps.ask(steps.claude_entry())["shop"] == "demo"
    assert locations.shop_file("demo").is_file()
