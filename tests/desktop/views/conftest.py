import pytest

from tests.desktop.views.chat import Chat, chromium, host_script, serving_views, watched_page
from tests.support import tango_here


# Not for the session: Playwright keeps an event loop running, under which other tests cannot start theirs.
@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def script():
    return host_script()


@pytest.fixture
def page(browser):
    with watched_page(browser) as opened:
        yield opened


@pytest.fixture
def chat(page, script):
    """On the demo, until the test imports a shop."""
    tango_here("status")
    with serving_views() as server:
        yield Chat(page, server, script)


@pytest.fixture
def imports(tmp_path):
    def importing(*tables, shop="own"):
        paths = [tmp_path / f"{shop}{number}.csv" for number in range(len(tables))]
        for path, table in zip(paths, tables, strict=True):
            path.write_text(table, "utf-8")
        tango_here("import", *paths, "--shop", shop)
        tango_here("shop", "use", shop)

    return importing
