/** Writes the declarations of the package's exports to dist/types. */

import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import * as calls from "../../src/session/options/calls.ts";
import { LAUNCH_OPTIONS } from "../../src/session/options/launch.ts";
import { describeOption, type OptionTable, type ValueSchema } from "../../src/session/options/option.ts";

const TABLES: Record<string, OptionTable> = { ...calls, LAUNCH_OPTIONS };

function typeText(schema: ValueSchema): string {
  if (schema.enum) return schema.enum.map((choice) => JSON.stringify(choice)).join(" | ");
  if (schema.anyOf) return schema.anyOf.map(typeText).join(" | ");
  if (schema.items) return `ReadonlyArray<${typeText(schema.items)}>`;
  if (schema.additionalProperties) return `Record<string, ${typeText(schema.additionalProperties)}>`;
  return schema.type === "integer" ? "number" : String(schema.type);
}

function objectTypeText(tableName: string): string {
  const table = TABLES[tableName];
  if (!table) throw new Error(`contract.ts uses ${tableName}, which this script does not import.`);
  const fields = Object.entries(table).map(
    ([name, option]) =>
      `    /** ${describeOption(option)} */\n    ${name}${option.required ? "" : "?"}: ${typeText(option.schema)};\n`,
  );
  return `{\n${fields.join("")}}`;
}

/** An option's help is a string, which an editor does not show. So each derived type is written out with doc comments. */
function writeOutRequestTypes(path: string): void {
  const derivedType = /OptionValues<typeof (?:calls\.)?(\w+)>/g;
  const text = readFileSync(path, "utf8").replace(derivedType, (_, tableName) => objectTypeText(tableName));
  writeFileSync(path, text.replace(/^import .* from "\.\/options\/.*\n/gm, ""));
}

export default function types(): void {
  rmSync("dist/types", { recursive: true, force: true });
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "src/api"], { stdio: "inherit" });
  writeOutRequestTypes("dist/types/session/contract.d.ts");
}
