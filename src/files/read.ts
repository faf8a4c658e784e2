import { readFileSync } from "node:fs";
import { badInput } from "../base/errors.ts";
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

export function readJson(path: string): unknown {
  const text = readText(path);
  try {
    return JSON.parse(text);
  } catch (error) {
    const message = `${path} is not valid JSON: ${(error as Error).message}.`;
    throw badInput("bad_json", message, "Correct the file, and save it as UTF-8.");
  }
}
