/** For JSON that other programs wrote, where anything but an object counts as nothing. */

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The object that `text` holds as JSON, if it holds one. */
export function parseObject(text: string): Record<string, unknown> | undefined {
  // A failed parse costs as much as a hundred short ones, and a wrong file has millions of such lines.
  if (!text.trimStart().startsWith("{") || !text.trimEnd().endsWith("}")) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
