"""A file costs what its filled cells cost, or is refused before it is loaded."""

import gzip
import json
import struct
import zipfile
from collections import Counter

import pytest
from xlsxwriter import Workbook

from tango_core import UnreadableFile
from tango_core.sources.files import limits
from tango_core.sources.files.containers import sheets_at
from tango_core.sources.files.data_rows import Tidier

HEADER, ROW = ["sku", "stock"], ["MUG", "4"]
TABLE = b"sku,stock\nMUG,4\n"
OBJECT = b'{"sku": "MUG", "stock": 4}\n'


def rows_of(path):
    found = []
    for sheet in sheets_at([path], lambda _: "utf-8", []):
        top = sheet.candidates()[0]
        for numbers, rows in Tidier(sheet.name, top, (0, 1), Counter()).batches(sheet.rows_below(top)):
            found += zip(numbers, rows, strict=True)
    return found


def xlsx(path, last_row, stray=None):
    with Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, HEADER)
        sheet.write_row(last_row - 1, 0, ROW)
        sheet.write_blank("XFD1048576", None, book.add_format({"bold": True}))
        if stray:
            sheet.write(stray, "oops")
    return path


def test_a_gap_or_a_formatted_corner_costs_a_workbook_nothing(tmp_path):
    assert rows_of(xlsx(tmp_path / "gap.xlsx", 50_000)) == [(50_000, ROW)]


@pytest.mark.parametrize("cell", [b'<c r="AW1000001"', b"<c  r='AW1000001'", b"<c/>" * 48 + b"<c"])
def test_a_stray_cell_is_placed_however_the_workbook_writes_it(tmp_path, cell):
    with (
        zipfile.ZipFile(xlsx(tmp_path / "first.xlsx", 2, "AW1000001")) as first,
        zipfile.ZipFile(tmp_path / "far.xlsx", "w") as far,
    ):
        for name in first.namelist():
            far.writestr(name, first.read(name).replace(b'<c r="AW1000001"', cell))
    with pytest.raises(UnreadableFile, match="row 1,000,001 and column AW"):
        rows_of(tmp_path / "far.xlsx")


def ods(path, *rows):
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", f'<d><table:table table:name="S">{"".join(rows)}</table:table></d>')
    return path


def ods_row(cells, times=1, gap=1024):
    filled = "".join(
        f'<table:table-cell office:value-type="string"><text:p>{cell}</text:p></table:table-cell>'
        for cell in cells
    )
    empty = f'<table:table-cell table:number-columns-repeated="{gap}"/>'
    return f'<table:table-row table:number-rows-repeated="{times}">{filled}{empty}</table:table-row>'


def test_repeats_in_an_open_document_count_up_to_the_last_filled_cell(tmp_path):
    table = ods_row(HEADER), ods_row(ROW), ods_row([], 1_000_000)
    assert rows_of(ods(tmp_path / "padded.ods", *table)) == [(2, ROW)]
    with pytest.raises(UnreadableFile, match="row 1,000,003 and column AW"):
        rows_of(ods(tmp_path / "far.ods", *table, ods_row("x" * 49)))


def test_a_stray_cell_in_an_xls_is_placed(tmp_path, real_files):
    content = bytearray((real_files / "superstore/superstore.xls").read_bytes())
    # The record of the text in B2.
    at = content.index(struct.pack("<4H", 0xFD, 10, 1, 1))
    content[at + 4 : at + 8] = struct.pack("<2H", 65_535, 255)
    (tmp_path / "far.xls").write_bytes(content)
    with pytest.raises(UnreadableFile, match="row 65,536 and column IV"):
        rows_of(tmp_path / "far.xls")


@pytest.fixture
def little_to_spare(monkeypatch):
    monkeypatch.setattr(limits, "SPARE_LINES", 20_000)
    monkeypatch.setattr(limits, "SPARE_BYTES", 500_000)


@pytest.mark.parametrize(
    ("name", "data", "empty"),
    [
        *(("t.csv.gz", TABLE, empty) for empty in (b"\n", b"\r", b'"", \r\n', b"," * 40 + b"\n")),
        *(("t.jsonl.gz", OBJECT, empty) for empty in (b"\n", b"{}\n")),
    ],
)
def test_some_empty_lines_are_passed_over_and_a_flood_is_refused(
    tmp_path, little_to_spare, name, data, empty
):
    (path := tmp_path / name).write_bytes(gzip.compress(data + empty * 10_000))
    assert [row for _, row in rows_of(path)] == [ROW]
    path.write_bytes(gzip.compress(data + empty * 30_000))
    with pytest.raises(UnreadableFile, match="nearly all empty"):
        rows_of(path)


def test_an_empty_line_after_each_row_is_no_flood(tmp_path, little_to_spare):
    (path := tmp_path / "spaced.csv").write_bytes(TABLE + b"MUG,4\r\r\n" * 30_000)
    assert len(rows_of(path)) == 30_001


def test_an_archives_files_share_what_may_be_empty(tmp_path, little_to_spare):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for number in range(3):
            archive.writestr(f"{number}.csv", TABLE + b"\n" * 10_000)
    with pytest.raises(UnreadableFile, match="nearly all empty"):
        rows_of(tmp_path / "all.zip")


def test_one_wide_object_does_not_widen_thousands(tmp_path):
    wide = json.dumps({f"key {number}": 1 for number in range(1_900)}).encode()
    (path := tmp_path / "t.jsonl").write_bytes(wide + b"\n" + OBJECT * 5_000)
    with pytest.raises(UnreadableFile, match="nearly all empty"):
        rows_of(path)
