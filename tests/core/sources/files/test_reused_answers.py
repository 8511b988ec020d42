"""An answer reaches no file unnoticed, and goes when its import is undone."""

import zipfile

import pytest

import tango_core
from tango_core import UnreadableFile
from tango_core.sources.files import ReadOptions
from tests.core.sources.files.test_questions import DATES, HEADER, Import
from tests.support import tango_here

US = f"{HEADER},city\n8,02/05/2026,Pen,1,5,Reno\n9,02/06/2026,Pen,1,5,Reno\n"
REUSED = "Read as you answered"


def saved(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("orders.csv", text)
    else:
        path.write_text(text, "utf-8")
    return path


def bring(*paths, **options):
    """The notes on reused answers."""
    summary = tango_core.import_files(paths, options=ReadOptions(**options))
    return [note for file in summary.files for note in file.notes if note.startswith(REUSED)]


def last_day():
    return str(tango_core.open_shop().status().last_order_date)


@pytest.mark.parametrize("as_folders", [False, True])
@pytest.mark.parametrize("name", ["orders.csv", "export.zip", "2026/orders.csv"])
def test_files_with_one_name_are_each_asked_about(tmp_path, name, as_folders):
    paths = [saved(tmp_path / "uk" / name, DATES), saved(tmp_path / "us" / name, US)]
    work = Import(tmp_path, {})
    work.paths = [path.parent if as_folders else path for path in paths]
    assert f"in uk/{name}" in work.questions[0].cause
    assert f"in us/{name}" in work.choose("Day first").questions[0].cause
    work.choose("Month first").run()
    assert last_day() == "2026-02-06"


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_an_archive_may_hold_a_name_twice(tmp_path):
    work = Import(tmp_path, {})
    work.paths = [saved(tmp_path / "export.zip", DATES)]
    with zipfile.ZipFile(work.paths[0], "a") as archive:
        archive.writestr("orders.csv", US)
    work.choose("Day first").choose("Month first").run()
    assert last_day() == "2026-02-06"


def test_a_file_stays_in_its_channel_beside_a_namesake(tmp_path):
    ebay = saved(tmp_path / "old" / "ebay.csv", f"{HEADER}\n1,2026-02-01,Mug,1,5\n")
    bring(ebay, channel="eBay")
    more = saved(tmp_path / "new" / "ebay.csv", f"{HEADER}\n2,2026-02-02,Cap,1,7\n")
    summary = tango_core.import_files([ebay, more])
    assert summary.orders.new == 1
    assert all("Its channel is 'eBay'" in " ".join(file.notes) for file in summary.files)


def test_the_summary_says_that_one_answer_covered_a_second_file(tmp_path):
    work = Import(tmp_path, {"a.csv": DATES, "b.csv": f"{HEADER}\n8,02/01/2026,Pen,1,5\n"})
    asked, covered = (" ".join(file.notes) for file in work.choose("Day first").run().files)
    assert REUSED not in asked and "the day is first" in covered


@pytest.mark.parametrize(
    ("column", "unclear", "clear", "options", "told"),
    [
        ("", "01/02/2026,A,1,5", "25/02/2026,A,1,5", {"date_order": "dmy"}, "`--date-order mdy`"),
        ("", "2026-02-01,A,1,1.250", "2026-02-01,A,1,2.50", {"decimal": "comma"}, "`--decimal point`"),
        (",discount", "2026-02-01,A,1,50,10", "2026-02-01,A,1,50,$10", {"discount": "percent"}, "15 is 15%"),
        (
            ",status",
            "2026-02-01,A,1,5,7",
            "2026-02-01,A,1,5,paid",
            {"statuses": {"7": "sale"}},
            "'7' means sale",
        ),
    ],
)
def test_an_answer_is_told_where_it_decides_and_goes_with_its_import(
    tmp_path, column, unclear, clear, options, told
):
    first, second, third = (
        saved(tmp_path / f"{number}.csv", f"{HEADER}{column}\n{number},{row}\n")
        for number, row in enumerate([unclear, unclear, clear], 1)
    )
    assert bring(first, **options) == []
    assert told in bring(second)[0]
    assert bring(third) == []
    for _ in range(3):
        tango_core.open_shop().undo()
    with pytest.raises(UnreadableFile) as refusal:
        bring(first)
    assert refusal.value.questions


def test_undo_brings_back_the_answer_that_was_replaced(tmp_path):
    first, second = (
        saved(tmp_path / "a.csv", DATES),
        saved(tmp_path / "b.csv", f"{HEADER}\n8,04/03/2026,Pen,1,5\n"),
    )
    tango_here("import", first, "--date-order", "dmy")
    tango_here("import", second, "--date-order", "mdy")
    tango_here("undo")
    assert "the day is first" in " ".join(tango_here("import", second).stdout.split())
    assert last_day() == "2026-03-04"


def test_undo_takes_back_a_mapping(tmp_path):
    def price_column(**columns):
        summary = tango_core.import_files([path], options=ReadOptions(columns=columns))
        return summary.files[0].columns["price"]

    path = saved(tmp_path / "a.csv", f"{HEADER},Netto,Brutto\n1,2026-02-01,Mug,1,5,6,7\n")
    assert [price_column(unit_price="Netto"), price_column(unit_price="Brutto")] == ["Netto", "Brutto"]
    tango_core.open_shop().undo()
    assert price_column() == "Netto"
    for _ in range(2):
        tango_core.open_shop().undo()
    assert price_column() == "unit_price"
