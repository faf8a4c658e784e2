/**
 * Bundles the executable, the library and the pages into dist/.
 * Each command is one CommonJS file that holds all it needs, which is what Node starts fastest.
 */

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, resolve } from "node:path";
import { type BuildOptions, build, type Metafile, type Plugin } from "esbuild";
import { writeBytecode } from "./bytecode.ts";
import { writeLicenses } from "./licenses.ts";

const stems = (folder: string, suffix: string) =>
  readdirSync(folder)
    .filter((file) => file.endsWith(suffix))
    .map((file) => basename(file, suffix));

/**
 * Each `NAME.entry.ts` under src/ becomes `dist/NAME.cjs`, for code that is loaded by path, such as a process or a
 * worker.
 */
function extraEntries(): Record<string, string> {
  const files = readdirSync("src", { recursive: true, encoding: "utf8" }).filter((f) => f.endsWith(".entry.ts"));
  return Object.fromEntries(files.map((file) => [basename(file, ".entry.ts"), `src/${file}`]));
}

/** Generates the entry point `command:NAME`, which joins that command with execute.ts. */
const commandEntries: Plugin = {
  name: "command-entries",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^command:/ }, ({ path }) => ({ path: path.slice("command:".length), namespace: "command" }));
    onLoad({ filter: /./, namespace: "command" }, ({ path }) => ({
      resolveDir: "src/cli",
      contents: `import command from "./commands/${path}.ts";
        import { execute } from "./execute.ts";
        export { command };
        export const main = (name, words) => execute(command, name, words);`,
    }));
  },
};

/** fontkit's Unicode data comes in two forms, and the one for Node reads a file that a bundle would not have. */
const inlineUnicodeData: Plugin = {
  name: "inline-unicode-data",
  setup({ onLoad }) {
    onLoad({ filter: /binaryTrie\.node\.js$/ }, () => ({ contents: 'export * from "./binaryTrie.browser.js";' }));
  },
};

/**
 * The vitest plug-in imports the library's bundle instead of copying it, so that both use the same classes and state.
 */
const sharedLibrary: Plugin = {
  name: "shared-library",
  setup({ onResolve }) {
    onResolve({ filter: /^\.\/index\.ts$/ }, () => ({ path: "./index.cjs", external: true }));
  },
};

async function bundleNode(commands: string[]): Promise<Metafile> {
  const manifest = JSON.parse(readFileSync("package.json", "utf8"));
  for (const file of readdirSync("dist")) if (/\.(cjs|bytecode)$/.test(file)) rmSync(`dist/${file}`);
  const options = {
    entryPoints: {
      trec: "src/cli/main.ts",
      index: "src/api/index.ts",
      ...Object.fromEntries(commands.map((name) => [`command-${name}`, `command:${name}`])),
      ...extraEntries(),
    },
    plugins: [commandEntries, inlineUnicodeData],
    outdir: "dist",
    outExtension: { ".js": ".cjs" },
    bundle: true,
    platform: "node",
    target: "node20.19",
    supported: { "dynamic-import": false },
    // Identifiers are not minified, so that stack traces can be read.
    minifySyntax: true,
    minifyWhitespace: true,
    lineLimit: 500,
    mainFields: ["module", "main"],
    // Its "module" field names a file that it does not ship.
    alias: { "@xterm/headless": "@xterm/headless/lib-headless/xterm-headless.mjs" },
    external: [...Object.keys(manifest.dependencies), "pg-native"],
    define: { COMMAND_NAMES: JSON.stringify(commands) },
    logOverride: { "commonjs-variable-in-esm": "silent" },
    metafile: true,
  } satisfies BuildOptions;
  // vitest cannot be loaded with `require`, so the plug-in is built as an ES module.
  const plugin = build({
    ...options,
    entryPoints: { vitest: "src/api/vitest.ts" },
    format: "esm",
    outExtension: { ".js": ".mjs" },
    external: [...options.external, "vitest"],
    plugins: [sharedLibrary],
  });
  const [{ metafile }] = await Promise.all([build(options), plugin]);
  return metafile;
}

/** Each `src/viewer/browser/NAME/main.tsx` becomes `dist/browser/NAME.js`, and `NAME.css` if it imports styles. */
async function bundlePages(): Promise<Metafile> {
  const main = (page: string) => `src/viewer/browser/${page}/main.tsx`;
  const pages = readdirSync("src/viewer/browser").filter((page) => existsSync(main(page)));
  const { metafile } = await build({
    entryPoints: Object.fromEntries(pages.map((page) => [page, main(page)])),
    outdir: "dist/browser",
    bundle: true,
    minify: true,
    target: "es2022",
    legalComments: "none",
    metafile: true,
  });
  return metafile;
}

function writeCatalog(commands: string[]): void {
  const load = createRequire(import.meta.url);
  const entries = commands.map((name) => [name, load(resolve(`dist/command-${name}.cjs`)).command]);
  writeFileSync("dist/catalog.json", JSON.stringify(Object.fromEntries(entries)));
}

export default async function bundle(): Promise<void> {
  mkdirSync("dist", { recursive: true });
  const commands = stems("src/cli/commands", ".ts");
  const [node, pages] = await Promise.all([bundleNode(commands), bundlePages()]);
  writeCatalog(commands);
  writeBytecode();
  writeLicenses([...Object.keys(node.inputs), ...Object.keys(pages.inputs)]);
}
