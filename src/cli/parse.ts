/** Checks a command line against a command's declaration. */

import { parseArgs } from "node:util";
import { badInput, type TrecError } from "../base/errors.ts";
import { didYouMean, looseName } from "../base/suggest.ts";
import { argumentLabel, type Declaration, type Flag, flagsByName } from "./command.ts";

type ParsedValues = Record<string, unknown>;
type UsageError = (message: string, hint?: string) => TrecError;

/** Returns the flags and arguments by their keys, and `program`. With `--help`, missing ones are not an error. */
export function parseCommandLine(name: string, declaration: Declaration, words: string[]): ParsedValues {
  const usageError: UsageError = (message, hint = "") =>
    badInput("usage", message, `${hint}See "trec ${name} --help".`);
  const flags = flagsByName(declaration);
  const values: ParsedValues = {};
  const options: Record<string, { type: "boolean" | "string"; short?: string }> = {};
  for (const [long, flag] of flags) {
    options[long] = { type: flag.type === "boolean" ? "boolean" : "string", ...(flag.short && { short: flag.short }) };
    values[flag.key] = flag.type === "boolean" ? false : flag.type === "list" ? [] : flag.default;
  }

  const bare: string[] = [];
  const program: string[] = [];
  const given = new Set<string>();
  // Where the next word that is not an option goes.
  let positionals = bare;
  for (const token of parseArgs({ args: withBareValues(words, flags), options, strict: false, tokens: true }).tokens) {
    if (token.kind === "positional") positionals.push(token.value);
    else if (token.kind === "option-terminator") positionals = declaration.program ? program : bare;
    else {
      const flag = flags.get(token.name);
      if (!flag) {
        const known = [...flags.keys()].map((long) => `--${long}`);
        const hint = token.rawName.startsWith("--") ? didYouMean(token.rawName, known) : "";
        const rest = declaration.program ? "the program and its options" : "words that start with a dash";
        throw usageError(`Unknown option ${token.rawName}.`, hint || `Put -- before ${rest}. `);
      }
      const takesNextOption = !token.inlineValue && (token.value === "--" || flags.has(longName(token.value)));
      const value = flagValue(flag, token.rawName, takesNextOption ? undefined : token.value, usageError);
      if (given.has(flag.key) && flag.type !== "list" && flag.type !== "boolean") {
        throw usageError(`--${token.name} is given twice, and takes only one value.`, "Leave one out. ");
      }
      given.add(flag.key);
      if (flag.type === "list") (values[flag.key] as unknown[]).push(value);
      else values[flag.key] = value;
      positionals = flag.type === "list" && flag.variadic ? (values[flag.key] as string[]) : bare;
    }
  }
  if (values.help) return values;

  for (const [long, flag] of flags) {
    if (flag.positional) values[flag.key] ??= bare.shift();
    if (flag.required && values[flag.key] === undefined) throw usageError(`--${long} is required.`);
  }
  Object.assign(values, takeArguments(declaration, bare, usageError), { program });
  if (declaration.program === "required" && program.length === 0) {
    throw usageError("No program was given.", `Put it after --, as in: ${declaration.examples[0]}\n`);
  }
  return values;
}

function longName(word: string | undefined): string {
  return word?.startsWith("--") ? word.slice(2) : "";
}

/** Gives its usual value to each option that may stand alone, and that no choice of its own follows. */
function withBareValues(words: string[], flags: ReadonlyMap<string, Flag>): string[] {
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  return words.map((word, at) => {
    const flag = at < end && word.startsWith("--") ? flags.get(word.slice(2)) : undefined;
    if (flag?.type !== "choice" || flag.bare === undefined) return word;
    return flag.choices.some((choice) => looseName(choice) === looseName(words[at + 1] ?? ""))
      ? word
      : `${word}=${flag.bare}`;
  });
}

function flagValue(flag: Flag, label: string, text: string | undefined, usageError: UsageError): unknown {
  if (flag.type === "boolean") {
    if (text !== undefined) throw usageError(`${label} takes no value.`);
    return true;
  }
  if (text === undefined) throw usageError(`${label} needs a value.`);
  if (flag.type === "choice") return choose(flag.choices, label, text, usageError);
  if (flag.type === "string" || flag.type === "list") return text;

  const { min, max = Number.MAX_SAFE_INTEGER } = flag;
  const number = text.trim() === "" ? Number.NaN : Number(text);
  if (number >= min && number <= max && (flag.type === "number" || Number.isInteger(number))) return number;
  const kind = flag.type === "integer" ? "a whole number" : "a number";
  const range = flag.max === undefined ? `of at least ${min}` : `from ${min} to ${max}`;
  throw usageError(`${label} must be ${kind} ${range}, not ${JSON.stringify(text)}.`);
}

function choose(choices: readonly string[], label: string, text: string, usageError: UsageError): string {
  if (choices.includes(text.toLowerCase())) return text.toLowerCase();
  throw usageError(
    `${label} must be one of ${choices.join(", ")}, not ${JSON.stringify(text)}.`,
    didYouMean(text, choices),
  );
}

function takeArguments(declaration: Declaration, words: string[], usageError: UsageError): ParsedValues {
  const values: ParsedValues = {};
  for (const [key, { optional, variadic, choices }] of Object.entries(declaration.args ?? {})) {
    if (words.length === 0 && !optional) throw usageError(`${argumentLabel(key)} is missing.`);
    const taken = words.splice(0, variadic ? words.length : 1);
    const checked = choices ? taken.map((word) => choose(choices, argumentLabel(key), word, usageError)) : taken;
    values[key] = variadic ? checked : checked[0];
  }
  if (words.length > 0) {
    const hint = declaration.program ? "Put the program after --. " : "Quote a value that holds spaces. ";
    throw usageError(`Unexpected argument ${JSON.stringify(words[0])}.`, hint);
  }
  return values;
}
