import subprocess
import sys
from contextlib import ExitStack

import keyring
import pytest

from tests.platforms.books import Books
from tests.platforms.linked_shops import HomeKeyring
from tests.platforms.shopify import FakeShopify
from tests.platforms.stripe import FakeStripe
from tests.platforms.till import FakeTill
from tests.platforms.woocommerce import FakeWooCommerce
from tests.support import ROOT

FAKES = {each.name: each for each in (FakeShopify, FakeWooCommerce, FakeStripe, FakeTill)}


@pytest.fixture(scope="session")
def example_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=ROOT / "examples" / "tango-till", check=True, capture_output=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(autouse=True)
def home_keyring(monkeypatch, home):
    monkeypatch.setattr(keyring.core, "_keyring_backend", HomeKeyring())
    return HomeKeyring


@pytest.fixture
def start(request, monkeypatch):
    """Starts a platform by name, on books made with the options given."""
    with ExitStack() as running:

        def start(name, **options):
            if name == "till":
                monkeypatch.syspath_prepend(wheel := request.getfixturevalue("example_wheel"))
                monkeypatch.setenv("PYTHONPATH", str(wheel))
            return running.enter_context(FAKES[name](Books(**options)))

        yield start
