from operator import itemgetter

from hypothesis import given
from hypothesis import strategies as st

from tango_desktop.display.columns import Column
from tango_desktop.display.table_layout import Strip, layouts
from tango_desktop.display.terminal import print_table
from tango_desktop.display.wrapping import cells, wrapped

NAMES = st.text("ab 山-/", max_size=150)


def test_a_command_a_path_and_an_amount_stay_whole():
    path = "/" + "folder/" * 6
    text = f"It took 1,200.00 USD off, so run `tango cost goods --percent 40` or open {path} now."
    assert wrapped(text, 18, "  ") == [
        "It took",
        "  1,200.00 USD",
        "  off, so run",
        "  `tango cost goods --percent 40`",
        "  or open",
        f"  {path}",
        "  now.",
    ]


@given(st.text("ab 山-", max_size=300), st.integers(4, 100))
def test_wrapping_holds_the_width_and_loses_nothing(text, width):
    lines = wrapped(text, width, "  ")
    assert "".join("".join(lines).split()) == "".join(text.split())
    assert all(cells(line) <= width for line in lines)


@given(st.lists(NAMES, min_size=1, max_size=3), st.lists(st.integers(), max_size=12), st.integers(70, 120))
def test_a_table_holds_the_width_and_every_figure(names, numbers, room):
    figures = [f"{number % 10**12:,}" for number in numbers]
    strips = [Strip(Column("Name", "x"), "Name", [name]) for name in names]
    strips += [Strip(Column("Net sales", "x", "count"), "Net sales", [figure]) for figure in figures]
    lines = [line for layout in layouts(strips, room) for line in layout.heading() + layout.row(0)]
    assert all(cells(line) <= room for line in lines)
    assert [word for line in lines for word in line.split() if word[0].isdigit()] == figures


def test_a_column_that_is_left_out_is_named(capsys):
    columns = [Column("Product", itemgetter(0)), Column("Note", itemgetter(1), "figure", optional=1)]
    print_table(columns, [("Mug " * 20, "x" * 90)])
    assert "No room for: Note." in capsys.readouterr().out
