/**
 * Lists the folders of src/agents/harnesses/, so that a new harness is its folder and nothing else. There are two
 * lists because the hook and the page must not load the importers.
 */

import { readdirSync, writeFileSync } from "node:fs";

const FOLDER = "src/agents/harnesses";

function list(file: "identity" | "harness", declaration: string, ...types: string[]): string {
  const names = readdirSync(FOLDER).filter((name) => !name.includes("."));
  const variable = (name: string) => name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
  const row = (name: string) => (name.includes("-") ? `"${name}": ${variable(name)}` : name);
  return [
    "// Written by scripts/build/10-harnesses.ts, from the folders beside this file.\n",
    ...types,
    ...names.map((name) => `import { ${file} as ${variable(name)} } from "./${name}/${file}.ts";`),
    `\nexport const ${declaration} = {`,
    ...names.map((name) => `  ${row(name)},`),
    "};\n",
  ].join("\n");
}

export default function harnesses(): void {
  const types = [
    'import type { Harness } from "../harness.ts";',
    'import type { HarnessName } from "../harness-names.ts";',
  ];
  writeFileSync(`${FOLDER}/identities.ts`, list("identity", "IDENTITIES"));
  writeFileSync(`${FOLDER}/all.ts`, list("harness", "HARNESSES: Record<HarnessName, Harness>", ...types));
}
