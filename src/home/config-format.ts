/** What `config.toml` may hold. Errors never quote the file, which has tokens in it. */

import { parse, TomlError } from "smol-toml";
import { badInput } from "../base/errors.ts";
import { isObject } from "../base/json.ts";
import { didYouMean } from "../base/suggest.ts";
import { PERSONAL_RULES } from "../redact/rule.ts";
import { compileRedactionPattern } from "./redaction-pattern.ts";

export const CONFIG_VERSION = 1;

export interface Config {
  /** The token for this device's own server. */
  deviceToken: string | undefined;
  /** The URL to share to when neither `--server` nor `TREC_SERVER` names one. */
  server: string | undefined;
  /** Tokens by `serverOrigin`. */
  tokens: Map<string, string>;
  /** How the file spells each origin of `tokens`. */
  tokenKeys: Map<string, string>;
  redaction: {
    /** More things to hide. */
    patterns: RegExp[];
    /** Exact values never to hide. */
    allow: string[];
    /** The kinds of personal data not to hide. */
    keep: string[];
  };
}

/** The scheme, host and port of a server's URL, in their normal spelling. */
export function serverOrigin(url: string): string {
  const origin = originOf(url);
  if (origin) return origin;
  throw badInput("bad_server", "The server must be an http or https URL.", "Give one like https://trec.example.com.");
}

function originOf(url: string): string | undefined {
  return /^https?:\/\//i.test(url) && URL.canParse(url) ? new URL(url).origin : undefined;
}

export function parseConfig(source: string, path: string): Config {
  const fault = (what: string, hint = "Correct the file.") => badInput("bad_config", `${path}: ${what}.`, hint);

  const table = (value: unknown, name: string, known?: string[]): Record<string, unknown> => {
    if (value === undefined) return {};
    if (!isObject(value) || value instanceof Date) {
      throw fault(`${name} must be a table`, `Start it with a line [${name}].`);
    }
    // Unknown keys are refused, because ignoring a misspelt redaction setting would leak what it was meant to hide.
    const stray = Object.keys(value).find((key) => known && !known.includes(key));
    if (known && stray !== undefined) {
      const hint = `${didYouMean(stray, known)}The settings there are ${known.join(", ")}.`;
      throw fault(`${JSON.stringify(stray)} is not a setting of ${name}`, hint);
    }
    return value;
  };
  const list = (value: unknown = [], name: string): string[] => {
    if (Array.isArray(value) && value.every((item) => typeof item === "string" && item !== "")) return value;
    throw fault(`${name} must be a list of strings, none empty`, `Write it as ['one', 'two'].`);
  };
  const token = (value: unknown, name: string): string => {
    if (typeof value === "string" && /^[!-~]+$/.test(value)) return value;
    throw fault(`${name} must be a string of printable ASCII with no spaces`, "Check that the whole token is there.");
  };
  const origin = (value: unknown, name: string): string => {
    const found = typeof value === "string" && originOf(value);
    if (found) return found;
    throw fault(`${name} must be an http or https URL`, `Write it as "https://trec.example.com", with the quotes.`);
  };
  const pattern = (text: string, index: number): RegExp => {
    try {
      return compileRedactionPattern(text);
    } catch (error) {
      const cause = (error as Error).message;
      const hint = "Patterns are JavaScript regular expressions. In 'single quotes' they need no doubled backslashes.";
      throw fault(`pattern ${index + 1} of redaction.patterns is invalid: ${cause}`, hint);
    }
  };
  const personalKind = (kind: string): string => {
    if (PERSONAL_RULES.some((rule) => rule === kind)) return kind;
    const hint = `${didYouMean(kind, PERSONAL_RULES)}The kinds are ${PERSONAL_RULES.join(", ")}.`;
    throw fault(`${JSON.stringify(kind)} in redaction.keep is not a kind of personal data`, hint);
  };

  const document = parseToml(source, path);
  const { version = CONFIG_VERSION } = document;
  if (typeof version !== "number" || !Number.isInteger(version) || version < 1) throw fault("version must be 1");
  if (version > CONFIG_VERSION) {
    const message = `${path} has version ${version}, and this trec reads up to version ${CONFIG_VERSION}.`;
    throw badInput("newer_version", message, "Upgrade trec.");
  }
  const root = table(document, "the top level", ["version", "device_token", "server", "tokens", "redaction"]);
  const redaction = table(root.redaction, "redaction", ["patterns", "allow", "keep"]);
  const tokens = Object.entries(table(root.tokens, "tokens")).map(([key, value]) => {
    const server = origin(key, "each key of tokens");
    return { key, server, value: token(value, `the token for ${server}`) };
  });
  if (root.server !== undefined) origin(root.server, "server");
  return {
    deviceToken: root.device_token === undefined ? undefined : token(root.device_token, "device_token"),
    server: root.server as string | undefined,
    tokens: new Map(tokens.map(({ server, value }) => [server, value])),
    tokenKeys: new Map(tokens.map(({ server, key }) => [server, key])),
    redaction: {
      patterns: list(redaction.patterns, "redaction.patterns").map(pattern),
      allow: list(redaction.allow, "redaction.allow"),
      keep: list(redaction.keep, "redaction.keep").map(personalKind),
    },
  };
}

function parseToml(source: string, path: string): Record<string, unknown> {
  try {
    return parse(source.replace(/^\uFEFF/, ""));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.split("\n")[0]?.replace("Invalid TOML document: ", "");
    const message = `${path} is not valid TOML at line ${error.line}, column ${error.column}: ${cause}.`;
    throw badInput("bad_config", message, "Correct the file, and save it as UTF-8.");
  }
}
