import pytest
from hypothesis import given
from hypothesis import strategies as st

from tango_core.domain.direction import fenced, unmarked


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("\u202eMug\u2067  120  9.50", "Mug  120  9.50"),
        ("חולצה כחולה 2  120  9.50", "|חולצה כחולה 2|  120  9.50"),
        ("قميص  دانا  120", "|قميص|  |دانا|  120"),
        ("חולצה: 120 in stock", "|חולצה|: 120 in stock"),
        ("Sold חולצה 120 times", "Sold |חולצה| 120 times"),
        ("می\u200cخواهم", "|می\u200cخواهم|"),
        ("Łukasz  120", "Łukasz  120"),
    ],
)
def test_figures_stay_outside_a_right_to_left_name(line, expected):
    assert fenced(line) == expected.replace("|", "\u200e")


@given(st.text("aש1 :.\u202e\u200e\u200f"))
def test_fencing_changes_nothing_that_shows(text):
    assert unmarked(fenced(text)) == unmarked(text)
    assert fenced(fenced(text)) == fenced(text)
