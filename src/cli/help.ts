/** Lays out help from declarations. */

import type { Catalog } from "./catalog.ts";
import { argumentLabel, type Declaration, type Flag, flagsByName, GROUPS } from "./command.ts";

type HelpRow = [term: string, meaning: string];

function table(title: string, rows: HelpRow[], width = Math.max(...rows.map(([term]) => term.length))): string[] {
  if (rows.length === 0) return [];
  return ["", `${title}:`, ...rows.map(([term, meaning]) => `  ${term.padEnd(width)}  ${meaning}`)];
}

export function usageLine(name: string, { args = {}, program }: Declaration): string {
  const words = Object.entries(args).map(([key, { optional, variadic, choices }]) => {
    const word = (choices?.join("|") ?? argumentLabel(key)) + (variadic ? "..." : "");
    return optional ? `[${word}]` : word;
  });
  const tail = program ? [program === "required" ? "-- COMMAND..." : "[-- COMMAND...]"] : [];
  return ["trec", name, ...words, "[options]", ...tail].join(" ");
}

function valueLabel(flag: Flag, long: string): string {
  if (flag.type === "boolean") return "";
  if (flag.type === "choice" && flag.bare !== undefined) return " [STYLE]";
  if (flag.type === "choice") return ` ${long.split("-").at(-1)?.toUpperCase()}`;
  return ` ${flag.value ?? "N"}${flag.type === "list" && flag.variadic ? "..." : ""}`;
}

export function optionRows(declaration: Declaration): HelpRow[] {
  return [...flagsByName(declaration)].map(([long, flag]) => {
    const notes = [
      flag.type === "choice" && flag.choices.join(", "),
      "default" in flag && flag.default !== undefined && `default ${flag.default}`,
      flag.type === "list" && "repeatable",
      flag.required && "required",
    ].filter(Boolean);
    const term = `${flag.short ? `-${flag.short}, ` : ""}--${long}${valueLabel(flag, long)}`;
    return [term, notes.length > 0 ? `${flag.help} (${notes.join("; ")})` : flag.help];
  });
}

export function argumentRows({ args = {} }: Declaration): HelpRow[] {
  return Object.entries(args).map(([key, { help }]) => [argumentLabel(key), help]);
}

export function commandHelp(name: string, declaration: Declaration): string {
  return [
    `Usage: ${usageLine(name, declaration)}`,
    "",
    `${declaration.summary}.`,
    ...(declaration.description ? ["", declaration.description] : []),
    ...table("Arguments", argumentRows(declaration)),
    ...table("Options", optionRows(declaration)),
    "",
    "Examples:",
    ...declaration.examples.map((example) => `  ${example}`),
  ].join("\n");
}

export function overview(catalog: Catalog): string {
  const commands = Object.entries(catalog);
  const width = Math.max(...commands.map(([name]) => name.length));
  const rows = (group: string) =>
    commands.filter(([, command]) => command.group === group).map(([name, { summary }]): HelpRow => [name, summary]);
  return [
    "Usage: trec COMMAND [options]",
    "",
    "Drive, screenshot, record and test terminal programs; record and share coding-agent sessions.",
    ...GROUPS.flatMap((group) => table(group, rows(group), width)),
    "",
    "Example:",
    "  trec capture --out shot -s 'text:ihello' escape -- vim",
    "",
    'Run "trec COMMAND --help" for a command\'s options, and "trec --version" for the version.',
  ].join("\n");
}
