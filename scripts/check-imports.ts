/** Fails when an import points the wrong way, or two types have one name. docs/architecture.md explains the layers. */

import { readdirSync, readFileSync } from "node:fs";
import { cruise, type IForbiddenRuleType } from "dependency-cruiser";

/** A folder imports only from those before it. */
const PURE = ["base", "screen", "input", "redact", "terminal"];
const WITH_IO = [
  "block",
  "files",
  "home",
  "pty",
  "recording",
  "outputs",
  "render",
  "session",
  "trace",
  "agents",
  "publish",
  "viewer",
  "plan",
  "tape",
  "verify",
  "replay",
  "codegen",
  "control",
];
const LAYERS = [...PURE, ...WITH_IO, "share", "server", "api", "cli"];

/** Packages that one folder wraps for all the others. */
const OWNERS = { "@xterm/": "terminal", "@lydell/": "pty", koffi: "pty", fontkit: "render", libsql: "server" };

/** The name in a declaration of a type, an interface or a class. */
const TYPE_NAME =
  /(?<=^ *(?:export )?(?:abstract )?(?:type|interface|class) )[A-Z]\w*(?=<| [={]| extends| implements)/gm;

const folders = (names: string[]) => `^src/(${names.join("|")})/`;

const rules: IForbiddenRuleType[] = [
  ...LAYERS.slice(0, -1).map((layer, i) => ({
    name: `${layer}-imports-only-earlier-layers`,
    from: { path: folders([layer]) },
    to: { path: folders(LAYERS.slice(i + 1)) },
  })),
  ...Object.entries(OWNERS).map(([name, owner]) => ({
    name: `only-${owner}-imports-${name}`,
    from: { path: "^src/", pathNot: folders([owner]) },
    to: { path: `node_modules/${name}` },
  })),
  {
    name: "only-terminal/xterm-uses-private-parts-of-xterm.js",
    from: { path: "^src/", pathNot: "^src/terminal/xterm/" },
    to: { path: "^src/terminal/xterm/", pathNot: "/(emulator|rows)\\.ts$" },
  },
  {
    name: "pure-layers-do-no-io",
    from: { path: folders(PURE) },
    to: { path: "^(node:)?(fs|net|https?|child_process|tty|os)(/|$)|^src/package" },
  },
  { name: "folder-has-a-layer", from: { path: "^src/" }, to: { path: "^src/[^/]+/", pathNot: folders(LAYERS) } },
  { name: "no-cycles", from: { path: "^src/" }, to: { circular: true } },
];

const documented = [...readFileSync("docs/architecture.md", "utf8").matchAll(/^\| `(?!src)(\w+)\/` \|/gm)].map(
  ([, name]) => name,
);
const existing = readdirSync("src").filter((name) => !name.includes("."));
if (documented.join() !== LAYERS.join() || existing.join() !== LAYERS.toSorted().join()) {
  throw new Error("The folders of src/, the layers in this script and the table in docs/architecture.md differ.");
}

const { output } = await cruise(["src"], {
  validate: true,
  ruleSet: { forbidden: rules.map((rule) => ({ ...rule, severity: "error" })) },
  doNotFollow: { path: "node_modules" },
  tsPreCompilationDeps: true,
});
if (typeof output === "string" || !output.modules.some((module) => module.dependencies.length > 0)) {
  throw new Error("The import check read no imports.");
}
for (const { from, to, rule } of output.summary.violations) console.error(`${from} -> ${to}: ${rule.name}`);

const filesByType = new Map<string, string[]>();
for (const file of readdirSync("src", { recursive: true, encoding: "utf8" }).filter((name) => /\.tsx?$/.test(name))) {
  for (const [name] of readFileSync(`src/${file}`, "utf8").matchAll(TYPE_NAME)) {
    filesByType.set(name, [...(filesByType.get(name) ?? []), `src/${file}`]);
  }
}
const repeated = [...filesByType].filter(([, files]) => files.length > 1);
for (const [name, files] of repeated) console.error(`The type name ${name} is declared in ${files.join(" and ")}.`);

console.log(`Checked the imports of ${output.modules.length} modules, and ${filesByType.size} type names.`);
process.exitCode = output.summary.violations.length + repeated.length > 0 ? 1 : 0;
