/** Unpacks a recording that was compressed with gzip or zstd. It tells those by content, not by name. */

import { badInput } from "../base/errors.ts";
import { loadEntry } from "../package.ts";

/** The result is held in memory, and a small file can unpack to any size. */
const MAX_BYTES = 256 * 2 ** 20;
/** How far back a zstd file may refer. The `zstd` program has the same limit. */
const MAX_WINDOW_BYTES = 128 * 2 ** 20;

/** The code of the error that zlib throws at its limit. */
const TOO_LARGE = "ERR_BUFFER_TOO_LARGE";

function gunzip(packed: Buffer): Buffer[] {
  return [process.getBuiltinModule("node:zlib").gunzipSync(packed, { maxOutputLength: MAX_BYTES })];
}

function unzstd(packed: Buffer): Buffer[] {
  const { Decompress } = loadEntry<typeof import("./zstd.entry.ts")>("zstd");
  const blocks: Buffer[] = [];
  let size = 0;
  const decoder = new Decompress((block) => {
    size += block.length;
    // fzstd has no option for this. It reserves the window that the file asks for, and fills it after this call.
    const window = (decoder as unknown as { s?: { w?: Uint8Array } }).s?.w;
    if (size > MAX_BYTES || (window?.length ?? 0) > MAX_WINDOW_BYTES) {
      throw Object.assign(new Error("too large"), { code: TOO_LARGE });
    }
    if (block.length > 0) blocks.push(Buffer.from(block));
  });
  // The decoder expects `slice` to copy, which that of a Buffer does not.
  decoder.push(new Uint8Array(packed), true);
  return blocks;
}

const FORMATS = [
  { name: "gzip", magic: /^1f8b/, unpack: gunzip },
  // The second form is a frame of metadata, with which pzstd starts.
  { name: "zstd", magic: /^(28b52ffd|5.2a4d18)/, unpack: unzstd },
];

/** The unpacked content, or undefined if `source` is not compressed. */
export function decompress(path: string, source: () => Iterable<Buffer>): Buffer[] | undefined {
  const [start] = source();
  const format = FORMATS.find(({ magic }) => magic.test(start?.toString("hex", 0, 4) ?? ""));
  if (!format) return undefined;
  const packed: Buffer[] = [];
  let size = 0;
  const tooLarge = () => {
    const message = `${path} needs more than ${MAX_BYTES / 2 ** 20} MiB to unpack, the limit for a compressed recording.`;
    return badInput("bad_recording", message, `Unpack it first, with "${format.name} -d".`);
  };
  for (const chunk of source()) {
    size += chunk.length;
    if (size > MAX_BYTES) throw tooLarge();
    packed.push(Buffer.from(chunk));
  }
  try {
    return format.unpack(Buffer.concat(packed)).filter((chunk) => chunk.length > 0);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === TOO_LARGE) throw tooLarge();
    throw badInput("damaged_recording", `${path} is not a whole ${format.name} file: ${message}.`, "Copy it again.");
  }
}
