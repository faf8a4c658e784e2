/** Writes the Python SDK's blocking classes from its asyncio ones. They are committed, and CI checks them. */

import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { writeFile } from "../../src/files/write.ts";

const PACKAGE = "sdk/python/trec";

const REPLACEMENTS: [RegExp, string][] = [
  [/\b(?:async|await) /g, ""],
  [/\bAsync(?=[A-Z])/g, ""],
  [/\b__a(enter|exit)__/g, "__$1__"],
  [/\._async_engine\b/g, "._engine"],
];

const fromRoot = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export function sdkBlocking(): Record<string, string> {
  const names = readdirSync(fromRoot(`${PACKAGE}/_async`)).filter((name) => name.endsWith(".py"));
  const files = names.map((name) => {
    const notice = `# Written by scripts/build/20-sdk-blocking.ts from _async/${name}. Do not edit.\n`;
    const source = name === "__init__.py" ? "" : readFileSync(fromRoot(`${PACKAGE}/_async/${name}`), "utf8");
    return [
      `${PACKAGE}/_sync/${name}`,
      notice + REPLACEMENTS.reduce((text, [from, to]) => text.replace(from, to), source),
    ];
  });
  return Object.fromEntries(files);
}

export default function writeSdkBlocking(): void {
  for (const [path, text] of Object.entries(sdkBlocking())) writeFile(fromRoot(path), text);
}
