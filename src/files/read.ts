import { existsSync, readFileSync } from "node:fs";
import { badInput } from "../base/errors.ts";
import { parseObject } from "../base/json.ts";
import { onFile } from "./errors.ts";
import { readChunks } from "./lines.ts";

/** Reads a whole UTF-8 file, without its byte order mark. */
export function readText(path: string): string {
  return onFile("read", path, () => new TextDecoder().decode(readFileSync(path)));
}

/** The first 64 KiB of a file as text, which is enough to tell its format. */
export function readStart(path: string): string {
  const [start] = readChunks(path, 0, 64 * 1024);
  return new TextDecoder().decode(start);
}

/** Undefined if there is no such file. Empty if it holds anything but a JSON object. */
export function readJsonObject(path: string): Record<string, unknown> | undefined {
  return existsSync(path) ? (parseObject(readText(path)) ?? {}) : undefined;
}

/** As `readJsonObject`, but refuses a file whose `version` is above `newest`. */
export function readVersioned(path: string, newest: number, refusal = `${path} was written by a newer trec.`) {
  const stored = readJsonObject(path);
  if (typeof stored?.version !== "number" || stored.version <= newest) return stored;
  throw badInput("newer_version", refusal, "Upgrade trec.");
}

export function readJson(path: string): unknown {
  const text = readText(path);
  try {
    return JSON.parse(text);
  } catch (error) {
    const message = `${path} is not valid JSON: ${(error as Error).message}.`;
    throw badInput("bad_json", message, "Correct the file, and save it as UTF-8.");
  }
}
