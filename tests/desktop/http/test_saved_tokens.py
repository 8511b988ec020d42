import pytest

from tango_core import AccessRefused
from tango_desktop.remote.saved_tokens import save_token, token_for

OURS, THEIRS = "http://127.0.0.1:1/mcp", "http://127.0.0.1:2/mcp"


def test_the_environments_token_goes_only_to_its_own_server(monkeypatch):
    monkeypatch.setenv("TANGO_TOKEN", "ours")
    save_token(OURS, token_for(OURS))
    with pytest.raises(AccessRefused, match="another server's token"):
        token_for(THEIRS)
    save_token(THEIRS, "theirs")
    assert (token_for(OURS), token_for(THEIRS)) == ("ours", "theirs")


def test_signing_in_says_that_a_token_is_for_both(monkeypatch):
    monkeypatch.setenv("TANGO_TOKEN", "both")
    save_token(OURS, "both")
    save_token(THEIRS, token_for(THEIRS, signing_in=True))
    assert token_for(THEIRS) == "both"
