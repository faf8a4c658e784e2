/** Validates a recording's header. Unknown fields are dropped, so that later releases can add some. */

import { orUndefined } from "../base/or-undefined.ts";
import { MAX_SCREEN_SIDE, type Size } from "../screen/frame.ts";
import type { RecordingHeader } from "./events.ts";

export type JsonFields = Record<string, unknown>;

export const DEFAULT_SIZE: Size = { cols: 80, rows: 24 };
export const SIZE_RULE = `columns and rows must be whole numbers up to ${MAX_SCREEN_SIDE}`;

const TEXT_FIELDS = ["profile", "term", "startedAt", "cwd", "home", "user", "host", "title"] as const;

/** The fields of a JSON object. Anything else has none. */
export function fieldsOf(value: unknown): JsonFields {
  return typeof value === "object" && value !== null ? (value as JsonFields) : {};
}

/** Undefined for text that is not JSON. */
export const parseJson = (bytes: Buffer): unknown => orUndefined(() => JSON.parse(bytes.toString()));

/** A side of 0, which recorders write when they have no terminal, reads as the default. */
export function toSize(cols: unknown, rows: unknown): Size | undefined {
  const isSide = (side: unknown): side is number =>
    typeof side === "number" && Number.isInteger(side) && side >= 0 && side <= MAX_SCREEN_SIDE;
  if (!isSide(cols) || !isSide(rows)) return undefined;
  return { cols: Math.max(2, cols || DEFAULT_SIZE.cols), rows: rows || DEFAULT_SIZE.rows };
}

function toWords(value: unknown): string[] {
  return Array.isArray(value) && value.every((word) => typeof word === "string") ? value : [];
}

/** Colours that are not well formed are left out: the recording can be shown without them. */
function toTheme(value: unknown): RecordingHeader["theme"] {
  const { fg, bg, palette } = fieldsOf(value);
  if (typeof fg !== "string" || typeof bg !== "string" || typeof palette !== "string") return undefined;
  const colors = [fg, bg, ...palette.split(":")];
  return colors.every((color) => /^#[\da-f]{6}$/i.test(color)) ? { fg, bg, palette } : undefined;
}

function toFolder(value: unknown): RecordingHeader["folder"] {
  const { path, entries } = fieldsOf(value);
  if (typeof path !== "string" || path === "" || path.includes("\0")) return undefined;
  const sizes = Object.entries(fieldsOf(entries)).filter(
    (entry): entry is [string, number] => /^\d+$/.test(entry[0]) && typeof entry[1] === "number",
  );
  return { path, entries: Object.fromEntries(sizes) };
}

export function toHeader(size: Size, fields: JsonFields): RecordingHeader {
  const command = toWords(fields.command);
  const header: RecordingHeader = {
    ...size,
    ...(command.length > 0 && { command }),
    shell: fields.shell === true,
    clean: fields.clean === true,
    envNames: toWords(fields.envNames),
    ...(Number.isInteger(fields.pid) && { pid: fields.pid as number }),
  };
  for (const name of TEXT_FIELDS) {
    const value = fields[name];
    if (typeof value === "string" && value !== "") header[name] = value;
  }
  const folder = toFolder(fields.folder);
  if (folder) header.folder = folder;
  if (fields.replaceable === true) header.replaceable = true;
  const theme = toTheme(fields.theme);
  if (theme) header.theme = theme;
  if (typeof fields.idleLimitMs === "number" && fields.idleLimitMs > 0) header.idleLimitMs = fields.idleLimitMs;
  return header;
}
