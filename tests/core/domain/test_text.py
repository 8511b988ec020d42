import unicodedata

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tango_core.domain.text import caseless, clip, counted, fold, one_line, some_of


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("  Crème\u00a0 BRÛLÉE ", "creme brulee"),
        ("Straße", "strasse"),
        ("İSTANBUL Işık", "istanbul isik"),
        ("Øl Łódź Œuf", "ol lodz oeuf"),
        ("Men’s", "men's"),
        ("ＵＳＢ－Ｃ", "usb-c"),
        ("ΚΑΦΈΣ", "καφες"),
        ("Trail™ Pack®", "trail pack"),
    ],
)
def test_search_ignores_case_accents_and_spacing(written, typed):
    assert fold(written) == fold(typed)


@pytest.mark.parametrize(("one", "other"), [("バッグ", "ハック"), ("कुल", "कल"), ("가", "각")])
def test_marks_that_spell_another_word_are_kept(one, other):
    assert fold(one) != fold(other)


@given(st.text(st.characters(max_codepoint=0x24F)))
def test_folding_is_settled_and_ignores_unicode_spelling(text):
    assert fold(text) == fold(fold(text)) == fold(unicodedata.normalize("NFD", text))


def test_identity_ignores_case_and_unicode_spelling_but_not_accents():
    assert caseless(" ROSÉ  Wine") == caseless("rose\u0301 wine") == "rosé wine"
    assert caseless("Rosé") != caseless("Rose")


@given(st.text())
@example("a\u2028b\u2029c\x1b[2Jd\x85e")
def test_one_line_has_no_break_or_control_character(text):
    line = one_line(text)
    assert len(line.splitlines()) <= 1
    assert not any(unicodedata.category(character) == "Cc" for character in line)


@given(st.text("ab ,-é", max_size=40), st.integers(1, 30))
def test_clipped_text_fits_and_says_that_it_was_cut(text, length):
    clipped = clip(text, length)
    assert len(clipped) <= length
    assert clipped == text if len(text) <= length else clipped.endswith("…")
    assert text.startswith(clipped.removesuffix("…"))


def test_text_is_cut_at_a_word_where_one_is_near():
    assert clip("Stoneware mug, slate grey", 18) == "Stoneware mug…"
    assert clip("A " + "x" * 30, 10) == "A xxxxxxx…"


def test_counts_and_lists_read_as_english():
    assert [counted(number, "order") for number in (0, 1, 1200)] == ["0 orders", "1 order", "1,200 orders"]
    assert counted(2, "category", "categories") == "2 categories"
    assert some_of("abc", shown=3) == "a, b, c"
    assert some_of("abcde", shown=3) == "a, b, c and 2 more"
