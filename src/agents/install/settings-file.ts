/** Reads a harness's JSON settings exactly, and refuses what could not be edited safely. */

import { readFileSync, statSync } from "node:fs";
import { type ParseError, parse } from "jsonc-parser";
import { badInput } from "../../base/errors.ts";
import { isObject } from "../../base/json.ts";
import { orUndefined } from "../../base/or-undefined.ts";
import { onFile } from "../../files/errors.ts";
import { JsonDocument } from "./json-document.ts";

const MAX_FILE_BYTES = 4 * 1024 * 1024;
const MAX_DEPTH = 100;

const refuse = (path: string, why: string, hint: string) =>
  badInput("bad_settings", `${path} ${why}.`, `${hint} trec has changed nothing.`);

/** A file's text with its byte order mark, or null when there is no file. */
export function readExactly(path: string): string | null {
  const stat = onFile("read", path, () => statSync(path, { throwIfNoEntry: false }));
  if (!stat) return null;
  if (!stat.isFile()) throw refuse(path, "is not a file", "Move it away.");
  if (stat.size > MAX_FILE_BYTES) throw refuse(path, "is over 4 MiB", "Check that it is a settings file.");
  const bytes = onFile("read", path, () => readFileSync(path));
  const text = bytes.toString();
  if (!bytes.equals(Buffer.from(text))) throw refuse(path, "is not UTF-8 text", "Save it as UTF-8.");
  return text;
}

/** A missing or blank file is an empty object. */
export function parseSettings(path: string, text: string | null): JsonDocument {
  const document = new JsonDocument(text?.trim() ? text : "{}\n");
  let root: unknown;
  try {
    root = document.get();
  } catch {
    const hint = "Correct it: the agent reads strict JSON, with no comments or trailing commas.";
    throw refuse(path, `is not valid JSON${syntaxErrorPosition(document.text)}`, hint);
  }
  if (!isObject(root)) throw refuse(path, "does not hold a JSON object", "Correct it.");
  if (isDeeperThan(MAX_DEPTH, root)) throw refuse(path, `nests over ${MAX_DEPTH} levels deep`, "Correct it.");

  const shape = 'It should be like {"hooks": {"EVENT": [{"hooks": [{"type": "command", "command": "…"}]}]}}.';
  if (root.hooks !== undefined && !isObject(root.hooks))
    throw refuse(path, 'has a "hooks" that is not an object', shape);
  return document;
}

/** Refuses settings in which one of `events` holds something that a hook cannot be added to. */
export function checkEventLists(path: string, document: JsonDocument, events: readonly string[]): void {
  const bad = events.find((event) => {
    const groups = document.get("hooks", event);
    return groups !== undefined && !Array.isArray(groups);
  });
  if (bad) throw refuse(path, `has a "hooks.${bad}" that is not a list`, 'Make it a list of {"hooks": […]} groups.');
}

/** The line and column only: the text there may be a secret. */
function syntaxErrorPosition(text: string): string {
  const faults: ParseError[] = [];
  // The parser throws if the text nests too deep. The faults before that point still stand.
  orUndefined(() => parse(text.replace(/^\uFEFF/, " "), faults, { disallowComments: true }));
  if (!faults[0]) return "";
  const lines = text.slice(0, faults[0].offset).split("\n");
  return ` at line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(levels - 1, inner));
}
