"""These only resolve settings. Nothing here opens a connection."""

import pytest

from tango_core import TangoError
from tango_core.shops.settings import change_settings, read_settings
from tango_desktop.assistant.endpoint import GROQ_MODEL, choose_endpoint, save_endpoint
from tests.desktop.assistant.scripted import KEY
from tests.support import tango_here

LOCAL, OTHER = "http://127.0.0.1:1/v1", "http://127.0.0.1:2/v1"


def test_with_no_endpoint_it_says_how_to_set_one(monkeypatch):
    monkeypatch.setenv("TANGO_LLM_KEY", KEY)
    done = tango_here("ask", "hello", code=1)
    assert all(word in done.stderr for word in ("nothing was sent", "GROQ_API_KEY", "Ollama", "llama.cpp"))


def test_groqs_key_alone_is_enough_and_goes_nowhere_else(monkeypatch):
    monkeypatch.setenv("GROQ_API_KEY", KEY)
    groq = choose_endpoint()
    assert (groq.url, groq.model, groq.key) == ("https://api.groq.com/openai/v1", GROQ_MODEL, KEY)
    assert KEY not in repr(groq)
    for address in (LOCAL, "https://api.groq.com.invalid/v1", "http://api.groq.com/openai/v1"):
        assert not choose_endpoint(address).key
    monkeypatch.setenv("TANGO_LLM_KEY", "another")
    assert choose_endpoint().key == KEY


def test_a_key_stays_with_the_usual_endpoint(monkeypatch):
    monkeypatch.setenv("TANGO_LLM_KEY", KEY)
    assert choose_endpoint(OTHER).key == KEY
    monkeypatch.setenv("TANGO_LLM_URL", LOCAL)
    assert choose_endpoint().key == KEY and not choose_endpoint(OTHER).key


def test_a_saved_model_and_key_belong_to_their_endpoint(monkeypatch):
    change_settings(llm={"endpoint": LOCAL, "model": "small", "key": KEY})
    save_endpoint(choose_endpoint(model="large"))
    assert (choose_endpoint().model, choose_endpoint().key) == ("large", KEY)
    monkeypatch.setenv("TANGO_LLM_URL", OTHER + "/chat/completions/")
    assert (choose_endpoint().model, choose_endpoint().key) == (None, "")
    monkeypatch.setenv("TANGO_LLM_KEY", KEY)
    save_endpoint(choose_endpoint())
    assert read_settings().model_extra == {"llm": {"endpoint": OTHER}}


@pytest.mark.parametrize(
    ("address", "key", "words"),
    [
        ("http://models.invalid/v1", KEY, "unencrypted"),
        ("http://localhost.invalid/v1", KEY, "unencrypted"),
        (f"http://me:{KEY}@127.0.0.1/v1", "", "TANGO_LLM_KEY"),
        (f"{LOCAL}?key={KEY}", "", "TANGO_LLM_KEY"),
        ("localhost:11434", "", "such as"),
        ("http://127.0.0.1:99999", "", "such as"),
        ("http://127.0.0.1:port", "", "such as"),
        (LOCAL, f"{KEY}\nx", "copy it again"),
    ],
)
def test_what_cannot_be_used_is_refused_without_showing_the_key(monkeypatch, address, key, words):
    monkeypatch.setenv("TANGO_LLM_KEY", key)
    with pytest.raises(TangoError, match=words) as raised:
        choose_endpoint(address)
    assert KEY not in str(raised.value)
