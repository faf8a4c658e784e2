import { readFileSync } from "node:fs";
import { badInput } from "../base/errors.ts";
import { onFile } from "./errors.ts";

/** Reads a whole UTF-8 file, less its byte order mark. */
export function readText(path: string): string {
  return onFile("read", path, () => new TextDecoder().decode(readFileSync(path)));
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
