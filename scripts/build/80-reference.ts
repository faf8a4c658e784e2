/** Writes cli.md from the commands' declarations and driver-methods.md from the table of methods, in docs/reference/. */

import { writeFileSync } from "node:fs";
import { require } from "tsx/cjs/api";
import { MAX_DELAY_MS } from "../../src/base/ranges.ts";
import { type Declaration, GROUPS } from "../../src/cli/command.ts";
import { argumentRows, optionRows, usageLine } from "../../src/cli/help.ts";
import { describeOption, type OptionTable, type ValueSchema } from "../../src/session/options/option.ts";

// These modules use `__dirname`, so they must be loaded as CommonJS.
const { readCatalog } = require("../../src/cli/catalog.ts", import.meta
  .url) as typeof import("../../src/cli/catalog.ts");
const { METHODS } = require("../../src/control/host.ts", import.meta.url) as typeof import("../../src/control/host.ts");

const NOTICE = "<!-- Written by `npm run build`. Edit the declarations, not this file. -->";

const code = (text: string) => `\`${text.replaceAll("|", "\\|")}\``;
const prose = (text: string) => text.replace(/[|<*]/g, "\\$&");
const block = (language: string, lines: readonly string[]) => [`\`\`\`${language}`, ...lines, "```"].join("\n");

function table(head: string[], rows: string[][]): string[] {
  const line = (cells: string[]) => `| ${cells.join(" | ")} |`;
  return rows.length === 0 ? [] : [[head, head.map(() => "---"), ...rows].map(line).join("\n")];
}

function commandSection([name, command]: [string, Declaration]): string[] {
  const isCommon = (term: string) => term === "--json" || term.endsWith("--help");
  const rows = [...argumentRows(command), ...optionRows(command).filter(([term]) => !isCommon(term))];
  const paragraphs = command.description?.split("\n\n") ?? [];
  return [
    `### ${name}`,
    `${command.summary}.`,
    block("text", [usageLine(name, command)]),
    ...paragraphs.map((text) => (/^ /m.test(text) ? block("text", [text]) : prose(text))),
    ...table(
      ["Argument or option", "Meaning"],
      rows.map(([term, meaning]) => [code(term), prose(meaning)]),
    ),
    block("sh", command.examples),
  ];
}

function cliReference(): string[] {
  const commands = Object.entries(readCatalog());
  const inGroup = (group: string) => commands.filter(([, command]) => command.group === group);
  const links = (group: string) => inGroup(group).map(([name]) => `[${name}](#${name})`);
  return [
    "# Command reference",
    "Every command also takes `--json` and `-h`, `--help`. [Conventions](conventions.md) has what they share.",
    ...table(
      ["Group", "Commands"],
      GROUPS.map((group) => [group, links(group).join(", ")]),
    ),
    ...GROUPS.flatMap((group) => [`## ${group} commands`, ...inGroup(group).flatMap(commandSection)]),
  ];
}

function typeName(schema: ValueSchema): string {
  if (schema.enum) return schema.enum.map(code).join(", ");
  if (schema.anyOf) return schema.anyOf.map(typeName).join(" or ");
  const range =
    schema.maximum === undefined || schema.maximum === MAX_DELAY_MS ? "" : `, ${schema.minimum} to ${schema.maximum}`;
  return schema.items ? `list of ${typeName(schema.items)}` : `${schema.type}${range}`;
}

function methodReference(): string[] {
  const sections = Object.entries(METHODS).flatMap(([name, { summary, params, returns }]) => {
    const rows = Object.entries(params as OptionTable).map(([key, option]) => [
      code(key) + (option.required ? " (required)" : ""),
      typeName(option.schema),
      prose(describeOption(option)),
    ]);
    return [`## ${name}`, summary, ...table(["Parameter", "Type", "Meaning"], rows), `Result: ${returns}`];
  });
  return ["# Driver methods", "[The driver](driver.md) explains the protocol.", ...sections];
}

export default function reference(): void {
  writeFileSync("docs/reference/cli.md", `${[NOTICE, ...cliReference()].join("\n\n")}\n`);
  writeFileSync("docs/reference/driver-methods.md", `${[NOTICE, ...methodReference()].join("\n\n")}\n`);
}
