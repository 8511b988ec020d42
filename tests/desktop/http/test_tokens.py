import pytest

from tango_core.shops.locations import data_dir
from tango_desktop.http.tokens import find_token
from tests.desktop.clients.scene import files_under, posix_only
from tests.support import tango_here, tango_json


def test_a_token_is_printed_alone_and_kept_only_as_a_hash(home):
    [secret] = tango_here("token", "create", "anna", "--read-only").stdout.splitlines()
    assert find_token(secret).read_only and find_token(secret[:-1]) is None
    assert not any(secret.encode() in (content or b"") for content in files_under(home).values())
    [listed] = tango_json("token", "list", "--json")["tokens"]
    assert listed.keys() == {"name", "readOnly", "createdAt"} and "anna" in tango_here("token").stdout

    tango_here("token", "revoke", "Anna")
    assert find_token(secret) is None and "no tokens" in tango_here("token", "list").stdout


@posix_only
def test_only_the_owner_reads_the_file():
    tango_here("token", "create", "anna")
    assert (data_dir() / "tokens.json").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (["create", "ANNA"], "already"),
        (["create", "anna (admin)"], "letters"),
        (["create", "anna\n"], "letters"),
        (["create", "a" * 41], "40"),
        (["revoke", "ben"], "tango token list"),
    ],
)
def test_mistakes(words, told):
    tango_here("token", "create", "anna")
    done = tango_here("token", *words, code=1)
    assert told in done.stderr and not done.stdout


def test_a_damaged_file_is_not_overwritten():
    tango_here("token", "create", "anna")
    (data_dir() / "tokens.json").write_text("{")
    assert "damaged" in tango_here("token", "create", "ben", code=1).stderr
    assert (data_dir() / "tokens.json").read_text() == "{"
