import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tango_core.shops import locations
from tango_desktop.tray.instance import ask_to_quit
from tests.desktop.tray import steps
from tests.desktop.tray.screen import eventually, virtual_screen
from tests.packaging.program import NEEDS_THE_BUILD, run
from tests.support import require

pytestmark = NEEDS_THE_BUILD

# What the package manager changes lands in memory, and no real home is in sight.
THROWAWAY_SYSTEM = """
mount -t tmpfs none /mnt
cp "$0" /mnt/tango.deb
for folder in etc opt usr var; do
    mkdir /mnt/$folder /mnt/$folder.work
    mount -t overlay none -o lowerdir=/$folder,upperdir=/mnt/$folder,workdir=/mnt/$folder.work /$folder
done
for folder in home root run; do mount -t tmpfs -o mode=755 none /$folder; done
grep '^root:' /etc/passwd >/mnt/passwd && cp /mnt/passwd /etc/passwd
useradd --create-home --uid 54321 merchant
echo ready
read -r _ || true
"""


@pytest.fixture
def path_without_python(tmp_path):
    (folder := tmp_path / "bin").mkdir()
    for program in Path("/usr/bin").iterdir():
        if "python" not in program.name:
            (folder / program.name).symlink_to(program)
    return str(folder)


@pytest.fixture
def in_a_throwaway_system(download):
    require(os.geteuid() == 0, "installing a .deb needs root")
    command = ["unshare", "--mount", "sh", "-ec", THROWAWAY_SYSTEM, download(".deb")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as system:
        require(system.stdout.readline() == "ready\n", "needs mount namespaces and overlayfs")
        enter = [shutil.which("nsenter"), "--mount", "--target", system.pid]
        yield lambda line: run(*enter, "sh", "-ec", line, env={"PATH": "/usr/sbin:/usr/bin:/sbin:/bin"})


def files_in_use_by(program):
    for link in Path("/proc").glob("[0-9]*/exe"):
        if os.path.realpath(link, strict=False) == str(program):
            return link.with_name("maps").read_text()
    raise AssertionError(f"{program} is not running")


@pytest.mark.parametrize("suffix", [".tar.gz", ".deb", ".mcpb"])
def test_a_download_is_at_most_100_megabytes(download, suffix):
    assert download(suffix).stat().st_size <= 100_000_000


def test_from_the_archive_to_an_answer_with_no_python(download, tmp_path, monkeypatch, path_without_python):
    (home := tmp_path / "Zoë's home").mkdir()
    monkeypatch.setenv("HOME", str(home))
    run("tar", "-xf", download(".tar.gz"), "-C", home)
    (install,) = home.glob("tango-*/install.sh")
    installed, launcher = home / ".local/lib/tango", home / ".local/share/applications/tango.desktop"

    with virtual_screen(tmp_path) as screen:
        env = os.environ | screen.variables | {"PATH": path_without_python}
        try:
            run(install, env=env)
            run("desktop-file-validate", launcher)
            steps.decline_the_welcome(screen)
            entry = steps.connect_with_a_click(screen)
            assert entry["command"] == str(installed / "tango")
            assert steps.ask(entry | {"env": {"PATH": path_without_python}})["shop"] == "demo"
            loaded = files_in_use_by(installed / "tango-tray")
            assert "/libpython" not in loaded.replace(f"{installed}/_internal/libpython", "")
            assert f"{sys.prefix}/lib/python" not in loaded

            screen.click("Import my shop's export")
            screen.pick_file(shutil.move(steps.saved("orders.csv", steps.ORDERS), tmp_path))
            screen.answer("Return")
            screen.click("Start at login")
            eventually(lambda: list(home.glob(".config/autostart/*")))

            assert "Upgraded" in run(install, env=env)
            shutil.rmtree(install.parent)
            eventually(lambda: screen.row("Shop: my-shop"))
            assert steps.ask(steps.claude_entry())["shop"] == "my-shop"

            run(installed / "uninstall.sh", env=env)
            assert screen.menu() == []
        finally:
            ask_to_quit()
    left = [installed, launcher, home / ".local/bin/tango", *home.glob(".config/autostart/*")]
    assert not any(map(os.path.lexists, [*left, steps.claude_config()]))
    assert locations.shop_file("my-shop").is_file()


def test_the_deb_installs_upgrades_and_takes_its_entries_with_it(in_a_throwaway_system):
    as_root = in_a_throwaway_system
    config, own_settings = ".config/Claude/claude_desktop_config.json", '{"mcpServers": {"other": {}}}\n'

    def as_merchant(line):
        return as_root(f"runuser --login merchant --command '{line}'")

    as_root("dpkg --install /mnt/tango.deb; desktop-file-validate /usr/share/applications/tango.desktop")
    as_merchant(f"mkdir -p .config/Claude; touch {config}")
    as_root(f"printf %s '{own_settings}' >/home/merchant/{config}")
    as_merchant("tango status && tango tray --start-at-login && tango connect claude-desktop")

    as_root("dpkg --install /mnt/tango.deb")
    assert json.loads(as_merchant(f"cat {config}"))["mcpServers"]["tango"]["command"] == "/opt/tango/tango"

    as_root("dpkg --remove tango-desktop; test ! -e /opt/tango; test ! -L /usr/bin/tango")
    assert as_merchant(f"cat {config}") == own_settings
    assert as_merchant("ls .config/autostart; ls .local/share/tango/shops") == "demo\n"
