import socket

import pytest

from tango_desktop.assistant import chat
from tests.desktop.assistant.scripted import HANG_UP, KEY, SILENCE, Reply, fails, says
from tests.support import tango_here

pytestmark = pytest.mark.usefixtures("in_memory")


def ask(*options, code=1):
    return tango_here("ask", "hello", "--toolsets", "analytics", *options, code=code)


def test_a_busy_endpoint_is_tried_again_when_it_says(model, waits):
    past = "Wed, 21 Oct 2015 07:28:00 GMT"
    model.will(fails(429, Retry_After=7), fails(503), fails(429, Retry_After=past), says("Hi"))
    done = ask(code=0)
    assert waits == [7, 2, 0] and "again in 7 s" in done.stderr and "Hi" in done.stdout


@pytest.mark.parametrize(
    ("replies", "words"),
    [
        ([fails(429, Retry_After="soon")] * 4, "limiting requests"),
        ([fails(429, "Try again in 2h", Retry_After=7200)], "Try again in 2h"),
        ([Reply("<html>Bad gateway</html>", 502)] * 4, "keeps failing (HTTP 502)"),
        ([fails(401, f"Bad key {KEY[:12]}***")], "refused the key"),
        ([fails(404, f"No model for {KEY}")], "No model for [key]"),
        ([fails(413, "Limit 8000, Requested 9000")], "too large"),
        ([fails(400, "request exceeds the available context size")], "too large"),
        ([fails(307, Location="/v1/chat/completions")], "never follows"),
        ([Reply("<html>")], "not a chat completion"),
        ([Reply("")], "not a chat completion"),
        ([Reply({"choices": []})], "not a chat completion"),
        ([says(None)], "empty"),
        ([HANG_UP], "broke off"),
    ],
)
def test_a_failure_is_a_sentence_without_the_key(model, waits, monkeypatch, replies, words):
    monkeypatch.setenv("TANGO_LLM_KEY", KEY)
    model.will(*replies)
    done = ask()
    assert words in done.stderr.splitlines()[-1] and KEY[:12] not in done.stderr and not done.stdout
    assert len(model.requests) == len(replies) == len(waits) + 1


def test_a_silent_endpoint_is_given_up(model, monkeypatch):
    monkeypatch.setattr(chat, "REPLY_SECONDS", 0.05)
    model.will(SILENCE)
    assert "did not answer" in ask().stderr


def test_a_refused_connection():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        assert "cannot connect" in ask("--endpoint", f"http://127.0.0.1:{ours.getsockname()[1]}/v1").stderr
