// A chat for the tests, made of the SDK's own host bridge. tests/desktop/views/chat.py drives it.

import type { CallToolRequest, CallToolResult } from "@modelcontextprotocol/client";
import {
  AppBridge,
  type McpUiHostCapabilities,
  type McpUiHostContext,
  PostMessageTransport,
} from "@modelcontextprotocol/ext-apps/app-bridge";

/** Goes to a real `tango serve`. */
declare function callTool(params: CallToolRequest["params"]): Promise<CallToolResult>;

// The specification's policy for a view that declares no domains.
const POLICY =
  "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; " +
  "img-src 'self' data:; media-src 'self' data:; connect-src 'none'";

export let bridge: AppBridge;
/** What the model has been told, oldest first. */
export const told: unknown[] = [];
/** While a promise is here, the next call's reply waits for it. */
export const delays: Promise<void>[] = [];

export async function open(html: string, capabilities: McpUiHostCapabilities, hostContext: McpUiHostContext) {
  const frame = document.body.appendChild(document.createElement("iframe"));
  frame.sandbox.add("allow-scripts");
  frame.style.cssText = "display: block; width: 100%; border: 0";
  bridge = new AppBridge(null, { name: "test chat", version: "1" }, capabilities, { hostContext });
  bridge.oncalltool = async (params) => (await Promise.all([callTool(params), delays.shift()]))[0];
  bridge.onupdatemodelcontext = async ({ content }) => {
    told.push(content);
    return {};
  };
  bridge.onmessage = async ({ content }) => {
    told.push(content);
    return {};
  };
  bridge.addEventListener("sizechange", ({ height }) => {
    frame.style.height = `${height}px`;
  });
  const initialized = new Promise((resolve, reject) => {
    bridge.addEventListener("initialized", resolve);
    setTimeout(() => reject(new Error("The view did not start.")), 60_000);
  });
  const view = frame.contentWindow as Window;
  await bridge.connect(new PostMessageTransport(view, view));
  frame.srcdoc = html.replace(
    "<head>",
    `<head><meta http-equiv="Content-Security-Policy" content="${POLICY}">`,
  );
  await initialized;
}
