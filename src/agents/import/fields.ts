/** Reads fields out of a harness's records. Their formats are unstable, so a field of the wrong type reads as missing. */

import { isObject } from "../../base/json.ts";
import type { Attachment, Json } from "../../trace/schema.ts";

export type Fields = Record<string, unknown>;

const NO_FIELDS: Fields = Object.freeze({});
/** `JSON.parse` takes any depth, but `JSON.stringify` and every walk over an event would overflow the stack. */
const MAX_INPUT_DEPTH = 64;

/** A string that is not empty. */
export function text(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function integer(value: unknown): number | undefined {
  return Number.isSafeInteger(value) ? (value as number) : undefined;
}

/** A whole number that is not negative. */
export function count(value: unknown): number | undefined {
  return Number.isSafeInteger(value) && (value as number) >= 0 ? (value as number) : undefined;
}

export function fields(value: unknown): Fields {
  return isObject(value) ? value : NO_FIELDS;
}

export function objects(value: unknown): Fields[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

export function strings(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === "string") : [];
}

/** Looks up an untrusted key, ignoring inherited properties such as `constructor`. */
export function lookUp<T>(table: Record<string, T>, key: unknown): T | undefined {
  return typeof key === "string" && Object.hasOwn(table, key) ? table[key] : undefined;
}

/** A tool's arguments. Parts that are nested past the limit are replaced, in `value` itself. */
export function toolInput(value: unknown, depth = 0): Json {
  if (typeof value !== "object" || value === null) return (value ?? null) as Json;
  if (depth === MAX_INPUT_DEPTH) return "[nested too deeply to show]";
  const container = value as Fields;
  for (const key of Object.keys(container)) {
    if (typeof container[key] === "object") container[key] = toolInput(container[key], depth + 1);
  }
  return container as Json;
}

/** The text between `<name>` and the last `</name>`. */
export function tagged(markup: string, name: string): string | undefined {
  const start = markup.indexOf(`<${name}>`);
  const end = markup.lastIndexOf(`</${name}>`);
  return start === -1 || end < start ? undefined : markup.slice(start + name.length + 2, end);
}

export interface MessageContent {
  texts: string[];
  attachments?: Attachment[];
}

/** Reads a string or a list of content blocks, in the format of Anthropic, OpenAI or MCP. */
export function readContent(value: unknown): MessageContent {
  if (typeof value === "string") return { texts: [value] };
  const content: MessageContent = { texts: [] };
  for (const block of objects(value)) {
    const words = text(block.text) ?? text(block.tool_name) ?? text(fields(block.resource).text);
    if (words) content.texts.push(words);
    else if (/image|document|audio/.test(text(block.type) ?? "")) {
      content.attachments ??= [];
      content.attachments.push(toAttachment(block));
    }
  }
  return content;
}

export const contentText = (value: unknown) => readContent(value).texts.join("\n");

function toAttachment(block: Fields): Attachment {
  const source = fields(block.source);
  const url = text(block.image_url) ?? "";
  const [urlHead, urlType] = /^data:([\w.+/-]{1,100});base64,/.exec(url) ?? [];
  const base64 = urlHead ? url.slice(urlHead.length) : (text(source.data) ?? text(block.data));
  return {
    mediaType: urlType ?? text(source.media_type) ?? text(block.mimeType) ?? "image/*",
    bytes: base64 === undefined ? undefined : Buffer.byteLength(base64, "base64"),
  };
}
