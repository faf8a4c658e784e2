/** Cuts an event down to the size that may be shared. It runs after redaction, so it cannot split a secret. */

import { badInput } from "../../base/errors.ts";
import { cutPlaceholder } from "../../redact/placeholders.ts";
import type { TraceEvent } from "../../trace/schema.ts";

/** Measured on the event as JSON in UTF-8. */
export const MAX_EVENT_BYTES = 64 * 1024;
/** Strings are not cut shorter than this, which no id reaches. Past that, lists and objects lose their last items. */
const MIN_LENGTH = 512;
/** How far a cut may move to fall at the end of a line or a word. */
const SLACK = 160;
/** So much of each string shows how many bytes its characters take. */
const SAMPLE_LENGTH = 4096;

/** As `\u0000` in JSON. */
const MAX_CHARACTER_BYTES = 6;

const sizeOf = (value: unknown) => Buffer.byteLength(JSON.stringify(value));

/** The event, or a copy whose longest strings have a placeholder for their middles. `bytes` is how much text was cut. */
export function cutEvent(event: TraceEvent): { event: TraceEvent; bytes: number } {
  if (characterCount(event) * MAX_CHARACTER_BYTES <= MAX_EVENT_BYTES) return { event, bytes: 0 };
  const bytes = textBytes(event);
  if (bytes <= MAX_EVENT_BYTES && sizeOf(event) <= MAX_EVENT_BYTES) return { event, bytes: 0 };
  // This fits at the first try if the event is one long string, all of it like its ends.
  const sample = cutEntries(Object.entries(event), SAMPLE_LENGTH, SAMPLE_LENGTH);
  const firstLength = Math.floor((MAX_EVENT_BYTES - MIN_LENGTH) * Math.min(1, characterCount(sample) / sizeOf(sample)));
  for (let items = MAX_EVENT_BYTES / 4; items > 0; items >>= 1) {
    if (sizeOf(cutEntries(Object.entries(event), MIN_LENGTH, items)) > MAX_EVENT_BYTES) continue;
    for (let length = firstLength; length >= MIN_LENGTH; ) {
      const cut = cutEntries(Object.entries(event), length, items) as unknown as TraceEvent;
      const cutSize = sizeOf(cut);
      if (cutSize <= MAX_EVENT_BYTES) return { event: cut, bytes: Math.max(1, bytes - textBytes(cut)) };
      length = Math.floor(length * Math.min(0.97, (MAX_EVENT_BYTES - 512) / cutSize));
    }
  }
  const message = `Event ${event.id.slice(0, 100)} has too many fields to fit in ${MAX_EVENT_BYTES / 1024} KiB.`;
  throw badInput("event_too_large", message, "Import the session again, or take that event out of the trace.");
}

/**
 * The characters of its strings, and enough more for its numbers and punctuation. It spares most events from being
 * serialised.
 */
function characterCount(value: unknown): number {
  if (typeof value === "string") return value.length + 1;
  if (typeof value !== "object" || value === null) return 5;
  let sum = 1;
  for (const key in value) sum += key.length + 1 + characterCount((value as Record<string, unknown>)[key]);
  return sum;
}

/** The bytes of its strings and keys in UTF-8. Its JSON has at least as many, and takes much longer to measure. */
function textBytes(value: unknown): number {
  if (typeof value === "string") return Buffer.byteLength(value);
  if (typeof value !== "object" || value === null) return 0;
  const parts: unknown[] = Array.isArray(value) ? value : Object.entries(value).flat();
  return parts.reduce((sum: number, part) => sum + textBytes(part), 0);
}

function cutValue(value: unknown, length: number, items: number, field: string): unknown {
  if (typeof value === "string") return cutText(value, length);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) {
    const kept = value.slice(0, items).map((item) => cutValue(item, length, items, field));
    return value.length > items ? [...kept, standIn(field, cutPlaceholder(value.length - items, "items"))] : kept;
  }
  const entries = Object.entries(value);
  // An object of a few fields is a record, which needs them all.
  const count = Math.max(items, 8);
  const kept = entries.slice(0, count);
  if (entries.length > count) kept.push([cutPlaceholder(entries.length - count, "items"), null]);
  return cutEntries(kept, length, items, field);
}

function cutEntries(entries: [string, unknown][], length: number, items: number, field?: string): object {
  return Object.fromEntries(
    entries.map(([key, item]) => [cutText(key, length), cutValue(item, length, items, field ?? key)]),
  );
}

/** The placeholder as an item that the list's type allows. */
function standIn(field: string, placeholder: string): unknown {
  if (field === "steps") return { text: placeholder, status: "pending" };
  return field === "attachments" ? { mediaType: placeholder } : placeholder;
}

/** Keeps the start, and the end too, which is where a command says how it went. */
function cutText(text: string, length: number): string {
  if (text.length <= length) return text;
  const head = boundary(text, Math.floor(length * 0.6), -1);
  const tail = boundary(text, text.length - Math.floor(length * 0.4) + 32, 1);
  const placeholder = cutPlaceholder(Buffer.byteLength(text.slice(head, tail)), "bytes");
  return `${text.slice(0, head)}${text[head - 1] === "\n" ? "" : "\n"}${placeholder}\n${text.slice(tail)}`;
}

/** An offset near `at`, in `direction`, that if possible splits no word, placeholder, colour code or character. */
function boundary(text: string, at: number, direction: 1 | -1): number {
  const nearest = (suits: (offset: number) => boolean) => {
    for (let i = 0; i < SLACK; i++) if (suits(at + i * direction)) return at + i * direction;
    return undefined;
  };
  return (
    nearest((i) => text[i - 1] === "\n") ??
    nearest((i) => text[i - 1] === " " && /[A-Za-z]/.test(text[i] ?? "") && !text.endsWith(" bytes", i + 5)) ??
    nearest((i) => text[i] === "\x1b" || text.startsWith("[REDACTED:", i)) ??
    ((text.charCodeAt(at) & 0xfc00) === 0xdc00 ? at + direction : at)
  );
}
