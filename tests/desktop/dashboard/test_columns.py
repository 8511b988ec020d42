from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from tango_desktop.display import formats
from tango_desktop.display.columns import Column
from tango_desktop.display.widths import GAP, fitted, widths_within

COLUMNS = st.lists(
    st.tuples(st.sampled_from(["text", "money"]), st.integers(0, 3), st.integers(1, 40)), min_size=1
)


@given(st.integers(40, 200), COLUMNS)
def test_columns_fill_the_room_and_no_figure_is_cut(room, drawn):
    columns = [Column("", "x", kind, optional) for kind, optional, _ in drawn]
    widths = widths_within(room, columns, [wanted for *_, wanted in drawn])
    assert sum(widths.values()) + GAP * (len(widths) - 1) == room
    assert all(width >= drawn[at][2] for at, width in widths.items() if columns[at].is_figure)


@given(st.text(), st.integers(1, 30), st.booleans())
def test_any_text_takes_exactly_its_cells(text, width, right):
    assert cell_len(fitted(formats.plain(text), width, right)) == width


def test_a_cut_name_keeps_its_size():
    assert fitted("Jeter Varsity Suede - Carolina / XL", 20, False) == "Jeter Varsity … / XL"


def test_money_is_in_the_shops_currency():
    amounts = [formats.money(-1234.5, code) for code in ("USD", "CAD", "EUR", "SEK", "XXX")]
    assert amounts == ["-$1,234.50", "-CA$1,234.50", "-€1,234.50", "-SEK 1,234.50", "-1,234.50"]
    assert (formats.money(1200, "JPY"), formats.money(None, "USD")) == ("¥1,200", "–")
