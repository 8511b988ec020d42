import shutil

import pytest

from tango_core.shops import locations
from tango_desktop.clients import Status, disconnect
from tests.desktop.clients.scene import OTHER_SERVER, install, install_entry, our_entry, state, write


@pytest.mark.parametrize(
    ("entry", "status", "said"),
    [
        (our_entry(), Status.CONNECTED, ""),
        ({"command": "tango", "args": ["serve"]}, Status.STALE, "not a full path"),
        (our_entry() | {"command": our_entry()["command"] + ".old"}, Status.STALE, "is gone"),
        ("tango serve", Status.STALE, "damaged"),
        (our_entry("--shop", "Closed"), Status.STALE, "'Closed', which is gone"),
        (our_entry("--shop=Closed"), Status.STALE, "'Closed', which is gone"),
        (our_entry() | {"disabled": True}, Status.DISABLED, "switched off"),
        (OTHER_SERVER, Status.NAME_TAKEN, "another server"),
    ],
)
def test_how_an_entry_stands(entry, status, said):
    install_entry("cursor", entry)
    found = state("cursor")
    assert (found.status, found.needs_attention) == (status, status is Status.STALE)
    assert said in found.problem


def test_an_entry_for_a_shop_that_is_gone_is_never_pointed_at_another_unasked():
    path = install_entry("cursor", our_entry("--shop", "Closed"))
    before = path.read_bytes()
    assert "--defaults" in write("cursor").message
    assert path.read_bytes() == before


def test_disconnecting_forgets_an_erased_entry():
    write("cursor")
    install("cursor", "{}")
    disconnect("cursor")
    assert state("cursor").status is Status.NOT_CONNECTED


def test_an_uninstalled_client_needs_no_attention():
    write("cursor")
    shutil.rmtree(install("cursor").parent)
    assert (state("cursor").status, state("cursor").needs_attention) == (Status.NOT_FOUND, False)


def test_the_configs_are_enough_when_tangos_own_record_is_damaged():
    write("cursor")
    (locations.data_dir() / "connections.json").write_text("{")
    assert state("cursor").connected
    assert disconnect("cursor").changed
