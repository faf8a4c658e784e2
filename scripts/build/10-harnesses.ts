/**
 * Writes the lists of the folders in src/agents/harnesses/, so that adding a harness means adding only its folder.
 * There is one list for each of a folder's entry files, so that a command loads only the part that it needs.
 */

import { existsSync, readdirSync, writeFileSync } from "node:fs";

const FOLDER = "src/agents/harnesses";

function list(file: string, declaration: string, ...types: string[]): string {
  const names = readdirSync(FOLDER).filter((name) => existsSync(`${FOLDER}/${name}/${file}.ts`));
  const variable = (name: string) => name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
  const row = (name: string) => (name.includes("-") ? `"${name}": ${variable(name)}` : name);
  return [
    "// Written by scripts/build/10-harnesses.ts, from the folders beside this file.\n",
    ...types,
    ...names.map((name) => `import { ${variable(file)} as ${variable(name)} } from "./${name}/${file}.ts";`),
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
  writeFileSync(`${FOLDER}/callers.ts`, list("caller", "CALLERS"));
  writeFileSync(`${FOLDER}/user-status-lines.ts`, list("user-status-line", "USER_STATUS_LINES"));
  writeFileSync(`${FOLDER}/all.ts`, list("harness", "HARNESSES: Record<HarnessName, Harness>", ...types));
}
