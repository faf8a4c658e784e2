/** Derives a command's flags from a table of session options, and a request from those flags' values. */

import type { Option, OptionTable, OptionValues } from "../session/options/option.ts";
import { argumentLabel, type Flag, kebabCase } from "./command.ts";

type FlagKind<Schema> = Schema extends { enum: infer Choices }
  ? { type: "choice"; choices: Choices }
  : Schema extends { type: "boolean" }
    ? { type: "boolean" }
    : Schema extends { type: "integer" | "number" }
      ? { type: "number"; min: number }
      : { type: "string"; value: string };

/** A required option is an argument of the command, and no one flag can hold a list or a map. */
type WithoutFlag = { flag: false } | { required: true } | { schema: { type: "array" | "object" } };

export const hasFlag = ({ flag, required, schema }: Option) =>
  flag !== false && !required && schema.type !== "array" && schema.type !== "object";

type FlagNames<T> = { [Name in keyof T]: T[Name] extends WithoutFlag ? never : Name }[keyof T];

type OptionFlags<T extends OptionTable> = {
  [Name in FlagNames<T>]: FlagKind<T[Name]["schema"]> & Pick<T[Name], keyof T[Name] & ("help" | "default")>;
};

/** Rewrites each option that the help names in backticks as the command line spells it: a flag, or an ARGUMENT. */
function flagHelp(help: string, options: OptionTable): string {
  const spell = (name: string) => (hasFlag(options[name] as Option) ? `--${kebabCase(name)}` : argumentLabel(name));
  return help
    .split("`")
    .map((part, index) => (index % 2 === 1 ? spell(part) : part))
    .join("");
}

function flagKind(name: string, { schema }: Option) {
  const { type, enum: choices, minimum: min = 0, maximum: max } = schema;
  if (choices) return { type: "choice", choices };
  if (type === "boolean") return { type };
  if (type === "integer" || type === "number") return { type, min, max, value: name.endsWith("Ms") ? "MS" : undefined };
  return { type: "string", value: argumentLabel(name) };
}

export function flagsFor<T extends OptionTable>(options: T): OptionFlags<T> {
  const flags: Record<string, Flag> = {};
  for (const [name, option] of Object.entries(options)) {
    if (!hasFlag(option)) continue;
    const help = flagHelp(option.help, options);
    flags[name] = { ...flagKind(name, option), ...option.flag, help, default: option.default } as Flag;
  }
  return flags as OptionFlags<T>;
}

/**
 * The options that the flags of `flagsFor` were given. Those left at their defaults are left out, because an older
 * keeper, or an older trec behind --ssh, refuses a request with an option that it does not know.
 */
export function requestFrom<T extends OptionTable>(options: T, values: Record<string, unknown>) {
  const request: Record<string, unknown> = {};
  for (const [name, option] of Object.entries(options)) {
    if (hasFlag(option) && values[name] !== (option.default ?? false)) request[name] = values[name];
  }
  return request as Partial<OptionValues<Pick<T, FlagNames<T>>>>;
}
