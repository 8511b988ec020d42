"""Archives, encodings and limits of size."""

import gzip
import io
import os
import zipfile
from datetime import datetime

import pytest

from tango_core.domain.errors import BadRequest, UnreadableFile
from tango_core.sources.files import file_sources, limits

pytestmark = pytest.mark.one_engine
PRODUCTS = "sku,name,stock\nMUG,Café mug,4\n"


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def test_gzip(read):
    assert read(gzip.compress(PRODUCTS.encode()), "shop.CSV.GZ")[0].title == "Café mug"


def test_each_table_in_a_zip_is_a_source(tmp_path):
    path = tmp_path / "shop.zip"
    path.write_bytes(
        zipped({"a.csv": PRODUCTS, "in/b.tsv": PRODUCTS, "__MACOSX/._a.csv": "\0", "readme.txt": "Hello"})
    )
    sources = file_sources([path])
    assert [source.log.name for source in sources] == ["shop.zip/a.csv", "shop.zip/in/b.tsv"]
    assert [len(list(source.records())) for source in sources] == [1, 1]
    assert sources[0].log.notes == ["Left unread in shop.zip, as not tables: readme.txt."]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("shop.csv.gz", gzip.compress(PRODUCTS.encode())[:-12], "cannot be unpacked"),
        ("shop.csv.gz", PRODUCTS, "cannot be unpacked"),
        ("shop.zip", zipped({"a.csv": PRODUCTS})[:-30], "cannot be unpacked"),
        ("shop.zip", zipped({"a.png": ""}), "holds no .csv"),
        ("shop.xlsx", "", "is not the workbook"),
        ("shop.csv", PRODUCTS.encode("utf-16-le"), "--encoding"),
        ("shop.csv", (PRODUCTS + "A,Plain,1\n" * 5_000).encode() + b"B,\xe9,1\n", "--encoding"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refused(refusal, name, content, message):
    assert message in refusal(content, name)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_must_be_named(read, refusal, encoding):
    assert "--encoding" in refusal(PRODUCTS.encode(encoding))
    assert read(PRODUCTS.encode(encoding), encoding=encoding)[0].title == "Café mug"


@pytest.mark.parametrize("encoding", ["klingon", "hex"])
def test_an_unknown_encoding(read, encoding):
    with pytest.raises(BadRequest, match="not a text encoding"):
        read(PRODUCTS, encoding=encoding)


def test_a_path_that_is_no_file(tmp_path):
    with pytest.raises(UnreadableFile, match="There is no file"):
        file_sources([tmp_path / "gone.csv"])
    with pytest.raises(UnreadableFile, match="or other table"):
        file_sources([tmp_path])


def test_stock_is_as_old_as_the_file_unless_told(tmp_path, read_file):
    path, saved, told = tmp_path / "shop.csv", datetime(2025, 3, 4, 5, 6), datetime(2025, 1, 1)
    path.write_text(PRODUCTS, "utf-8")
    os.utime(path, (saved.timestamp(), saved.timestamp()))
    assert read_file(path)[0].stock[0].at == saved
    assert read_file(path, as_of=told)[0].stock[0].at == told


def test_the_size_limit_is_on_what_an_archive_unpacks_to(refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 50_000)
    content = (PRODUCTS + "\n" * 60_000).encode()
    assert "Export it in parts" in refusal(content)
    assert "Export it in parts" in refusal(gzip.compress(content), "shop.gz")
    assert "Export it in parts" in refusal(zipped({"a.csv": content}), "shop.zip")


def test_other_limits(refusal):
    assert "a line of over 4,000,000 bytes" in refusal(PRODUCTS + "x" * 4_100_000)
    assert "row 3: a cell is longer than 1,000,000" in refusal(PRODUCTS + '"' + "x\n" * 600_000)
    assert "column 'name'" in refusal(PRODUCTS + f"A,{'x' * 1_001},1\n")
    assert "over 2,000 columns" in refusal("x," * 2_001)
    assert "over 1,000 files" in refusal(zipped({f"{n}.csv": "" for n in range(1_001)}), "shop.zip")
