/** Reads JSON that other programs wrote, where only an object is of use. */

import { orUndefined } from "./or-undefined.ts";

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The object that `text` holds as JSON, if it holds one. */
export function parseObject(text: string): Record<string, unknown> | undefined {
  // A parse that throws costs as much as a hundred that succeed, and a file of the wrong kind has millions of lines.
  if (!text.trimStart().startsWith("{") || !text.trimEnd().endsWith("}")) return undefined;
  return orUndefined(() => JSON.parse(text));
}
