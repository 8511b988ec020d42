"""What a client is told about the views, and that the bundles are those of the source."""

import json
import subprocess
import sys
from itertools import product

import pytest
from mcp import MCPError
from mcp.server.apps import APP_MIME_TYPE, EXTENSION_ID

from tango_desktop.views import VIEWS
from tests.calls import ERAS, serving
from tests.desktop.views.chat import WITH_APPS, node
from tests.serving_http import serving_http
from tests.support import ROOT, tango_here

MOST_BYTES = 600_000


def views_of(server):
    return {
        tool.name: tool.meta["ui"]["resourceUri"] for tool in server.list_tools().tools if tool.name in VIEWS
    }


@pytest.mark.parametrize("era", ERAS)
def test_each_view_is_a_small_page_that_needs_no_network(era):
    with serving(era=era, extensions=WITH_APPS) as server:
        uris = views_of(server)
        listed = {each.uri: each for each in server.list_resources().resources}
        assert uris.keys() == VIEWS.keys()
        for uri in uris.values():
            [content] = server.read_resource(uri).contents
            assert uri.startswith("ui://") and content.text.startswith("<!doctype html>")
            assert len(content.text.encode()) <= MOST_BYTES
            for each in (listed[uri], content):
                assert each.mime_type == APP_MIME_TYPE
                assert each.meta["ui"]["csp"] == {"connectDomains": [], "resourceDomains": []}
        if era == "auto":
            assert EXTENSION_ID in server.client.server_capabilities.extensions


def test_a_client_without_the_extension_gets_the_same_reply_and_no_page_in_its_list():
    with serving() as plain, serving(extensions=WITH_APPS) as with_apps:
        one, other = (each.call_tool("sales_report", {"group_by": "month"}) for each in (plain, with_apps))
        assert one == other
        assert json.loads(one.content[0].text) == one.structured_content
        assert [each.uri for each in plain.list_resources().resources] == ["tango://catalog"]


def test_a_view_is_offered_only_with_its_tool():
    with serving("--toolsets", "storefront", extensions=WITH_APPS) as server:
        assert [each.uri for each in server.list_resources().resources] == ["catalog://products"]
        with pytest.raises(MCPError, match="no such resource"):
            server.read_resource("ui://tango/sales_report.html")


def test_listing_tools_reads_no_bundle():
    listing = """
import sys, anyio
from mcp import Client
from tango_desktop.server.protocol import build_server
from tango_desktop.server.toolbox import Toolbox

async def main():
    async with Client(build_server(Toolbox(["reports"]))) as client:
        await client.list_tools()

anyio.run(main)
print(*sorted(name for name in sys.modules if name.startswith("tango_desktop.views")))
"""
    assert subprocess.check_output([sys.executable, "-c", listing], text=True).split() == [
        "tango_desktop.views"
    ]


def test_the_committed_bundles_are_built_from_the_source(tmp_path):
    node("build.js", tmp_path)
    built, committed = (
        {path.name: path.read_bytes() for path in folder.iterdir()}
        for folder in (tmp_path, ROOT / "tango_desktop" / "views" / "bundles")
    )
    stale = [name for name in built | committed if built.get(name) != committed.get(name)]
    assert stale == [], "run `npm run build` in views/"


def test_over_http_a_client_of_either_era_is_known_to_show_views():
    token = tango_here("token", "create", "anna").stdout.strip()
    with serving_http() as server:
        for era, extensions in product(ERAS, (None, WITH_APPS)):
            with server.connect(token, era=era, extensions=extensions) as client:
                listed = {each.uri for each in client.list_resources().resources} - {"tango://catalog"}
                assert listed == (set(views_of(client).values()) if extensions else set())


def test_the_tool_that_prices_edits_is_listed_only_for_views_and_only_reads():
    with serving() as plain, serving("--read-only", extensions=WITH_APPS) as read_only:
        usual = {tool.name for tool in plain.list_tools().tools}
        [own] = [tool for tool in read_only.list_tools().tools if tool.name not in usual]
        assert (own.name, own.meta) == ("price_buy_list", {"ui": {"visibility": ["app"]}})
        assert own.annotations.read_only_hint
        # A host that has cached the one must not show it for the other.
        assert views_of(plain)["plan_purchases"] != views_of(read_only)["plan_purchases"]
