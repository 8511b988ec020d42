// Bundles the views: node build.js [FOLDER]. The result is committed, so that Tango needs no Node.js.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";

const here = import.meta.dirname;
const target = process.argv[2] ?? join(here, "../tango_desktop/views/bundles");
const scripts = [
  { name: "views", sources: ["src/main.tsx", "src/styles/all.css"] },
  // Apart, because a saved page has no host to talk to.
  { name: "bridge", sources: ["src/bridge.ts"], globalName: "tangoBridge" },
];

/**
 * Empties Plot's maps and colour schemes. No view uses them, and they would take 44 of a view's 600 KB.
 * @type {import("esbuild").Plugin}
 */
const withoutUnused = {
  name: "without-unused",
  setup({ onLoad }) {
    for (const name of ["d3-geo", "d3-scale-chromatic"]) {
      onLoad({ filter: new RegExp(`${name}\\.mjs$`) }, async () => {
        const exported = Object.keys(await import(name));
        return { contents: exported.map((each) => `export function ${each}() {}`).join("\n") };
      });
    }
  },
};

mkdirSync(target, { recursive: true });
for (const { name, sources, globalName } of scripts) {
  const { outputFiles, metafile } = await build({
    entryPoints: sources.map((source) => ({ in: source, out: name })),
    globalName,
    absWorkingDir: here,
    outdir: target,
    bundle: true,
    plugins: [withoutUnused],
    minify: true,
    target: ["chrome111", "firefox121", "safari16.4"],
    legalComments: "none",
    metafile: true,
    write: false,
  });
  for (const { path, text } of outputFiles) {
    if (/<!--|<\/(script|style)/i.test(text)) throw new Error(`${basename(path)} cannot go inside a page.`);
    writeFileSync(path, text);
  }
  writeFileSync(join(target, `${name}.licences.txt`), licences(metafile));
}

/**
 * Of each package that has code in the bundle. Those with the same text share it.
 * @param {import("esbuild").Metafile} metafile
 */
function licences(metafile) {
  const folders = Object.values(metafile.outputs)
    .flatMap((output) => Object.entries(output.inputs))
    .flatMap(
      ([path, { bytesInOutput }]) =>
        (bytesInOutput && path.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/)) || [],
    );
  /** @type {Map<string, string[]>} */
  const byText = new Map();
  for (const folder of [...new Set(folders)].sort()) {
    const read = (/** @type {string} */ file) => readFileSync(join(here, folder, file), "utf8");
    const files = readdirSync(join(here, folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    if (!files.length) throw new Error(`${folder} has no licence file.`);
    const text = files.sort().map(read).join("\n").replaceAll("\r", "").trim();
    const { name, version } = JSON.parse(read("package.json"));
    byText.set(text, [...(byText.get(text) ?? []), `${name} ${version}`]);
  }
  return [...byText].map(([text, names]) => `## ${names.join(", ")}\n\n${text}\n`).join("\n");
}
