import os

import pytest

from tests.desktop.server.real_shops import FILES
from tests.support import tango


@pytest.fixture(scope="session")
def imported(real_files, tmp_path_factory):
    folder = tmp_path_factory.mktemp("real-shops")
    for shop, names in FILES.items():
        paths = [real_files / name for name in names]
        tango("import", *paths, "--shop", shop, env=os.environ | {"TANGO_DATA_DIR": str(folder)})
    return folder


@pytest.fixture
def real_shops(imported, home, monkeypatch):
    monkeypatch.setenv("TANGO_DATA_DIR", str(imported))
