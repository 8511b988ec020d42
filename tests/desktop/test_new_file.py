import pytest

from tango_core import BadRequest
from tango_desktop.new_file import new_file


def test_a_file_that_does_not_fit_is_not_left_half_written(tmp_path):
    resource = pytest.importorskip("resource")
    limit = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limit[1]))
    try:
        with pytest.raises(BadRequest, match="Cannot write"), new_file(tmp_path / "order.html") as file:
            file.write("x" * 200)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    assert not list(tmp_path.iterdir())
