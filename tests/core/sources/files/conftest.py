import pytest

from tango_core.domain.errors import UnreadableFile
from tango_core.sources.files import ReadOptions, file_sources


class Read(list):
    """The records of one file, with its `log`."""

    def __init__(self, path, **options):
        (source,) = file_sources([path], ReadOptions(**options))
        super().__init__(source.records())
        self.log = source.log
        self.notes = " ".join(source.log.notes)


@pytest.fixture(scope="session")
def read_file():
    return Read


@pytest.fixture
def read(tmp_path):
    def read(content, name="shop.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return Read(path, **options)

    return read


@pytest.fixture
def refusal(read):
    def refusal(content, name="shop.csv", **options):
        with pytest.raises(UnreadableFile) as caught:
            read(content, name, **options)
        return str(caught.value)

    return refusal
