/** A generated script ends with a checksum of the rest, by which `codegen` knows whether it has been edited. */

import { crc32 } from "node:zlib";
import { readText } from "../files/read.ts";
import type { Output } from "../outputs/rule.ts";

const NOTE = "trec codegen replaces this file only while it is unedited. Checksum:";

/** Line endings and trailing blank lines do not count, since Git and editors change them unasked. */
const checksumOf = (script: string) => crc32(script.replaceAll("\r\n", "\n").trimEnd()).toString(16).padStart(8, "0");

export function withChecksum(script: string, commentStart: string): string {
  const signed = `${script}\n${commentStart} ${NOTE}`;
  return `${signed} ${checksumOf(signed)}\n`;
}

export function scriptOutput(path: string): Output {
  return {
    path,
    objection() {
      const text = readText(path).trimEnd();
      if (!text.includes(NOTE)) return { reason: "has no checksum from codegen, and may be a person's work" };
      const split = text.lastIndexOf(" ");
      const isUnedited = checksumOf(text.slice(0, split)) === text.slice(split + 1);
      return isUnedited ? undefined : { reason: "has been edited since codegen wrote it" };
    },
  };
}
