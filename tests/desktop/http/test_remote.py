"""`--url`: connecting a client to a server, the bridge, and asking."""

import os
from http.server import BaseHTTPRequestHandler

import keyring
import pytest

from tango_desktop import activity
from tango_desktop.cli.remote import sign_in
from tango_desktop.http.tokens import revoke_token
from tango_desktop.remote.address import server_url
from tango_desktop.remote.saved_tokens import save_token, saved_token
from tests.calls import ERAS, serving
from tests.desktop.assistant.scripted import calls, says, scripted_model
from tests.desktop.clients.scene import config_path, entry, files_under, install, our_entry, posix_only, write
from tests.desktop.http.stand_ins import answering
from tests.platforms.linked_shops import HomeKeyring
from tests.support import TANGO, tango_here
from tests.terminal import terminal

pytestmark = pytest.mark.xdist_group("http")


@pytest.fixture
def home_keyring(monkeypatch):
    monkeypatch.setattr(keyring.core, "_keyring_backend", HomeKeyring())


@pytest.fixture(autouse=True)
def no_keyring(monkeypatch):
    monkeypatch.setattr(
        keyring.core, "_keyring_backend", keyring.core.load_keyring("keyring.backends.fail.Keyring")
    )


def holding(secret, folder):
    return [path for path, content in files_under(folder).items() if secret.encode() in (content or b"")]


@pytest.mark.parametrize(
    "typed", ["Tango.example.com", "https://tango.example.com/mcp/", "tango.example.com/sse"]
)
def test_an_address_has_one_spelling(typed):
    assert server_url(typed) == "https://tango.example.com/mcp"


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (["--url", "http://tango.example.com"], "server's https://"),
        (["--url", "https://anna:secret@localhost"], "no password"),
        (["--url", "http://localhost", "--read-only"], "the token decide"),
        (["--url", "http://localhost"], "TANGO_TOKEN"),
    ],
)
def test_mistakes_write_nothing(words, told, home):
    done = tango_here("connect", "cursor", *words, code=1)
    assert told in done.stderr and "secret" not in done.stderr and not files_under(home)


def test_connect_doctor_repair_and_disconnect(server, token, name, home, monkeypatch):
    url = f"{server.url}/mcp"
    monkeypatch.setenv("TANGO_DATA_DIR", str(home / "data"))
    monkeypatch.setenv("TANGO_TOKEN", token)
    done = tango_here("connect", "cursor", "--url", server.url)
    assert "Checked: it starts" in done.stdout and token not in done.stdout + done.stderr
    assert entry("cursor")["args"] == our_entry("--url", url)["args"]
    [file] = holding(token, home)
    assert file.is_relative_to(home / "data") and (os.name == "nt" or file.stat().st_mode & 0o077 == 0)

    monkeypatch.setenv("TANGO_TOKEN", "mistyped")
    assert "refused the token" in tango_here("connect", "cursor", "--url", url, code=1).stderr
    assert saved_token(url) == token

    install("cursor", {})
    assert f"Connected to {url}" in " ".join(tango_here("doctor", "--fix").stdout.split())
    tango_here("disconnect", "cursor")
    assert not holding(token, home) and "tango" not in config_path("cursor").read_text()


def test_the_keyring_has_the_token_until_the_last_client_leaves(
    server, token, home, home_keyring, monkeypatch
):
    url = f"{server.url}/mcp"
    monkeypatch.setenv("TANGO_DATA_DIR", str(home / "data"))
    monkeypatch.setenv("TANGO_TOKEN", token)
    sign_in(url)
    for client in ("cursor", "codex"):
        write(client, "--url", url)
    assert holding(token, home) == [home / "keyring.json"] and not saved_token("https://other.example/mcp")
    tango_here("disconnect", "cursor")
    assert saved_token(url) == token
    tango_here("disconnect", "codex")
    assert HomeKeyring.saved() == {}


@posix_only
def test_a_terminal_asks_for_the_token_without_showing_it(server, token):
    with terminal([*TANGO, "connect", "--print", "--url", server.url], dict(os.environ)) as screen:
        screen.wait_for("Token for")
        screen.wait_until_quiet()
        screen.press(f"{token}\n")
        assert screen.exit_code() == 0
        screen.wait_until_quiet()
    assert "mcpServers" in screen.text and token not in screen.text
    assert saved_token(f"{server.url}/mcp") == token


@pytest.mark.parametrize("era", ERAS)
def test_the_bridge_passes_everything_on_and_explains_a_revoked_token(server, token, name, era):
    save_token(f"{server.url}/mcp", token)
    with serving("--url", server.url, era=era) as client:
        assert (client.client.protocol_version >= "2026") == (era == "auto")
        assert client.ask("get_shop_status")["products"] == 60
        assert activity.recent(1)[0].client == f"{name} (mcp)"
        assert client.read_resource("tango://catalog").contents
        assert client.get_prompt("weekly_inventory_review").messages
        assert "no tool" in client.refusal("größe")
        revoke_token(name)
        with pytest.raises(Exception, match="refused the token"):
            client.ask("get_shop_status")


@pytest.mark.parametrize(("status", "told"), [(307, "redirects"), (502, "HTTP 502"), (200, "as Tango does")])
def test_something_else_at_the_address(status, told, monkeypatch):
    asked = []

    class Other(BaseHTTPRequestHandler):
        def do_POST(self):
            asked.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response_only(status)
            self.send_header("Location", f"http://localhost:{self.server.server_port}/elsewhere")
            self.end_headers()

    monkeypatch.setenv("TANGO_TOKEN", "tango_x")
    with answering(Other) as url:
        assert told in tango_here("connect", "cursor", "--url", url, code=1).stderr
    assert len(asked) == 1
    assert "cannot reach" in tango_here("connect", "cursor", "--url", url, code=1).stderr


def test_ask_uses_a_server(server, token, name, monkeypatch):
    monkeypatch.setenv("TANGO_TOKEN", token)
    with scripted_model() as model:
        model.will(calls("get_order", order_id="ord_pick_002"), says("It is stuck."))
        words = "ask", "why?", "--endpoint", model.url, "--url", server.url
        assert "It is stuck." in tango_here(*words).stdout
        assert "stuck_in_picking" in model.results()[0] and token not in str([model.requests, model.keys])
        assert activity.recent(1)[0].client == f"{name} (tango ask)"
        revoke_token(name)
        assert "refused the token" in tango_here(*words, code=1).stderr
