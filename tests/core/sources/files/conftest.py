import pytest

import tango_core
from tango_core.domain.errors import UnreadableFile
from tango_core.sources.files import ReadOptions, file_sources
from tests.core.sources.files.samples import SAMPLES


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


@pytest.fixture
def bring(tmp_path):
    """Imports a sample, or other content under its name."""

    def bring(name, content=None, shop=None, **options):
        (tmp_path / name).write_text(content or SAMPLES[name], "utf-8")
        return tango_core.import_files([tmp_path / name], shop=shop, options=ReadOptions(**options))

    return bring
