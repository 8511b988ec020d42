"""A chat in real Chromium: the SDK's host bridge in the page, and a real `tango serve` behind it."""

import json
import shutil
import subprocess
from contextlib import contextmanager

from mcp.client import advertise
from mcp.server.apps import APP_MIME_TYPE, EXTENSION_ID
from playwright.sync_api import sync_playwright

from tests.calls import serving
from tests.support import ROOT, require

SOURCE = ROOT / "views"
WITH_APPS = [advertise(EXTENSION_ID, {"mimeTypes": [APP_MIME_TYPE]})]
_EVERYTHING = {"serverTools": {}, "updateModelContext": {"text": {}}}
# Not `wait_for_function`, which needs the `eval` that a view's policy forbids.
_SETTLED = """async () => {
    for (let calm = 0, end = Date.now() + 60_000; calm < 3; await new Promise(go => setTimeout(go, 15))) {
        const fits = Math.abs(innerHeight - document.body.offsetHeight) <= 1;
        calm = fits && !document.querySelector("[aria-busy=true]") ? calm + 1 : 0;
        if (Date.now() > end) throw new Error("The view is still busy.");
    }
}"""


def node(*arguments):
    require(shutil.which("node") and (SOURCE / "node_modules").is_dir(), "`npm ci` has not run in views/")
    return subprocess.run(
        ["node", *arguments], cwd=SOURCE, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def host_script():
    options = {"entryPoints": ["test-host.ts"], "bundle": True, "globalName": "chat"}
    return node("--input-type=commonjs", "--eval", f"require('esbuild').buildSync({json.dumps(options)})")


@contextmanager
def chromium():
    program = shutil.which("chromium") or shutil.which("google-chrome")
    require(program, "Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@contextmanager
def watched_page(browser, width=760, **options):
    """Fails if the page asks the network for anything, breaks its policy or has an error."""
    faults = []
    # West of Greenwich, a day read as local time would be the one before.
    with browser.new_context(
        viewport={"width": width, "height": 800}, timezone_id="America/Los_Angeles", offline=True, **options
    ) as context:
        page = context.new_page()
        page.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: line.type in ("error", "warning") and faults.append(line.text))
        yield page
    assert faults == []


def serving_views(*options):
    return serving(*options, extensions=WITH_APPS)


def _on_the_wire(result):
    return result.model_dump(mode="json", by_alias=True, exclude_none=True)


class Chat:
    def __init__(self, page, server, script):
        self.page, self.server, self._script = page, server, script
        self.view = page.frame_locator("iframe")
        # What the view asked for: each tool's name and arguments.
        self.calls = []
        page.expose_function("callTool", self._call_for_the_view)

    def _call_for_the_view(self, params):
        self.calls.append((params["name"], params["arguments"]))
        return _on_the_wire(self.server.call_tool(params["name"], params["arguments"]))

    def open(self, tool, capabilities=_EVERYTHING, **context):
        """Up to where the view waits for its reply."""
        listed = next(each for each in self.server.list_tools().tools if each.name == tool)
        [content] = self.server.read_resource(listed.meta["ui"]["resourceUri"]).contents
        self.calls.clear()
        self.page.goto("about:blank")
        self.page.set_content('<!doctype html><body style="margin: 0">')
        self.page.add_script_tag(content=self._script)
        self.page.evaluate("given => chat.open(...given)", [content.text, capabilities, context])

    def deliver(self, arguments, result):
        self.page.evaluate("given => chat.bridge.sendToolInput({arguments: given})", arguments)
        self.page.evaluate("result => chat.bridge.sendToolResult(result)", _on_the_wire(result))
        self.view.locator(".loading").wait_for(state="detached")
        self.settle()

    def show(self, tool, arguments=None, **options):
        """As when the model calls the tool. Gives its reply."""
        self.open(tool, **options)
        result = self.server.call_tool(tool, arguments or {})
        self.deliver(arguments or {}, result)
        return result.structured_content

    def settle(self):
        """Until the view has what it asked for, and the frame has its height."""
        self.page.frames[1].evaluate(_SETTLED)

    def choose(self, label, option):
        self.view.get_by_label(label, exact=True).select_option(label=option)
        self.settle()

    def press(self, name):
        self.view.get_by_role("button", name=name).first.click()
        self.settle()

    @property
    def told(self):
        """What the model was last told: the sentence, and the facts."""
        self.page.wait_for_function("chat.told.length")
        [block] = self.page.evaluate("chat.told.at(-1)")
        sentence, _, facts = block["text"].partition("\n")
        return sentence, json.loads(facts)
