import pytest
from hypothesis import given
from hypothesis import strategies as st

from tango_core.domain.emails import has_address, replace_addresses
from tango_core.domain.text import clip


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        ("ann.private+shop@mail.example.co.uk", "*"),
        ("Ann <ANN@EXAMPLE.COM>, bo@example.org.", "Ann <*>, *."),
        ("No 'o'neil@example.ie' here", "No '*' here"),
        ("zoë@münchen.de", "*"),
        ("иван@пример.рф", "*"),
        ("ann＠example.jp", "*"),
        ("https://track.example/?to=ann%40example.com&n=1", "https://track.example/?to=*&n=1"),
        ("ann@gmail", "*"),
        ("ann @ hotmail,com", "*"),
    ],
)
def test_an_address_is_found_wherever_it_stands(text, hidden):
    assert has_address(text)
    assert replace_addresses(text, lambda _: "*") == hidden


@pytest.mark.parametrize(
    "text", ["Cakes @ Home", "Cakes@Home", "@cakes.by.ann", "2@4.99", "3 @ 1.50 each", "logo@2x.png", "@"]
)
def test_an_at_sign_alone_is_no_address(text):
    assert not has_address(text)


@given(st.integers(2, 60))
def test_clipping_never_leaves_part_of_an_address(length):
    clipped = clip("Gift:ann.private@example.com,with-love-from-us-all", length)
    assert len(clipped) <= length
    assert "ann.private@example.com" in clipped or "an" not in clipped
