/** Reads request bodies. Each limit is checked as the bytes arrive, so a body that breaks one is never held whole. */

import { isUtf8 } from "node:buffer";
import type { IncomingMessage } from "node:http";
import { createGunzip } from "node:zlib";
import type * as z from "zod/mini";
import { isObject, parseObject } from "../../base/json.ts";
import { type FileLine, LineSplitter } from "../../files/lines.ts";
import {
  digestOf,
  EVENT_ID,
  MAX_EVENT_BYTES,
  MAX_REQUEST_BYTES,
  MAX_REQUEST_ENTRIES,
  META_ID,
} from "../../share/protocol.ts";
import { shapeProblem } from "../../trace/shapes.ts";
import { badRequest, refusal } from "../refusal.ts";
import type { NewEntry } from "../store/entries.ts";

const MAX_JSON_BYTES = 4096;
/** Counts blank lines too, since a few kilobytes of gzip can hold millions of them. */
const MAX_LINES = 4 * MAX_REQUEST_ENTRIES;
const BOM_AND_CR_BYTES = 4;

const tooLarge = (message: string) =>
  refusal("too_large", message, "Send less at a time: see docs/reference/http-api.md.");

/** Gives `take` each piece of the body, decompressed. `maxBytes` bounds it both as sent and as decompressed. */
function readBody(request: IncomingMessage, maxBytes: number, take: (chunk: Buffer) => void): Promise<void> {
  const overLimit = () => tooLarge(`The body of this request may have at most ${maxBytes} bytes.`);
  const encoding = request.headers["content-encoding"]?.toLowerCase() ?? "identity";
  if (Number(request.headers["content-length"]) > maxBytes) throw overLimit();
  if (encoding !== "identity" && encoding !== "gzip") {
    throw refusal("bad_encoding", "That Content-Encoding is not supported.", "Use gzip, or none.");
  }
  return new Promise((resolve, reject) => {
    const gunzip = encoding === "gzip" ? createGunzip() : undefined;
    const fail = (error: unknown) => {
      request.unpipe().removeAllListeners("data").pause();
      gunzip?.destroy();
      reject(error);
    };
    const counting = (next?: typeof take) => {
      let bytes = 0;
      return (chunk: Buffer) => {
        try {
          bytes += chunk.length;
          if (bytes > maxBytes) throw overLimit();
          next?.(chunk);
        } catch (error) {
          fail(error);
        }
      };
    };
    const cutShort = () => fail(badRequest("The body was cut short."));
    if (request.destroyed) return cutShort();
    request.on("error", cutShort);
    gunzip?.on("error", () => fail(badRequest("The body is not valid gzip.")));
    if (gunzip) request.on("data", counting()).pipe(gunzip);
    (gunzip ?? request).on("data", counting(take)).on("end", resolve);
  });
}

export async function readShaped<T>(request: IncomingMessage, shape: z.ZodMiniType<T>): Promise<T> {
  const chunks: Buffer[] = [];
  await readBody(request, MAX_JSON_BYTES, (chunk) => chunks.push(chunk));
  const value = parseObject(new TextDecoder().decode(Buffer.concat(chunks)));
  if (!value) throw badRequest("The body must be a JSON object.");
  const problem = shapeProblem(shape, value);
  if (problem) throw badRequest(`In the body, ${problem}.`);
  return shape.parse(value);
}

/** Reads an upload: one entry a line. */
export async function readEntries(request: IncomingMessage): Promise<NewEntry[]> {
  const entries = new Map<string, NewEntry>();
  const splitter = new LineSplitter();
  let [number, received, taken] = [1, 0, 0];
  const tooLong = () => tooLarge(`Line ${number} is over ${MAX_EVENT_BYTES} bytes.`);
  const take = (lines: Iterable<FileLine>) => {
    for (const { bytes, end } of lines) {
      if (bytes.length > MAX_EVENT_BYTES) throw tooLong();
      if (number > MAX_LINES) throw tooLarge(`A request may hold ${MAX_LINES} lines.`);
      if (bytes.length > 0) {
        if (entries.size === MAX_REQUEST_ENTRIES) throw tooLarge(`A request may hold ${MAX_REQUEST_ENTRIES} entries.`);
        const entry = toEntry(bytes, number);
        if (entries.has(entry.id)) throw badRequest(`Line ${number} has the id of an earlier line.`);
        entries.set(entry.id, entry);
      }
      [number, taken] = [number + 1, end];
    }
  };
  await readBody(request, MAX_REQUEST_BYTES, (chunk) => {
    take(splitter.push(chunk));
    received += chunk.length;
    if (received - taken > MAX_EVENT_BYTES + BOM_AND_CR_BYTES) throw tooLong();
  });
  take(splitter.end());
  return [...entries.values()];
}

function toEntry(line: Buffer, number: number): NewEntry {
  const body = line.toString();
  // JSON allows a carriage return between values, where it would end a line of an event stream.
  const value = isUtf8(line) && !line.includes(0x0d) ? parseObject(body) : undefined;
  if (!value) throw badRequest(`Line ${number} is not a JSON object in UTF-8.`);
  const type = "id" in value ? "event" : "remove" in value ? "removal" : "meta";
  const named = type === "event" ? value.id : value.remove;
  const id = typeof named === "string" && EVENT_ID.test(named) ? named : undefined;
  if (type === "meta" ? !isObject(value.meta) : id === undefined) {
    throw badRequest(`Line ${number} needs a valid "id", "remove" or "meta".`);
  }
  return { id: id ?? META_ID, type, digest: digestOf(line), bytes: line.length, body };
}
