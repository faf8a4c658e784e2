import { badInput } from "../base/errors.ts";
import { sizeOf } from "../files/folders.ts";
import { HARNESSES } from "./harnesses/all.ts";
import { peekRecords } from "./import/records.ts";
import { toSpoolRecord } from "./spool/record.ts";

const SEARCHED_BYTES = 1024 * 1024;

/** A mistyped `--out` must not replace a transcript or a spool, which may be the only copy of a session. */
export function refuseRawFile(out: string): void {
  if (!sizeOf(out)) return;
  if (Object.values(HARNESSES).some(({ store }) => store.recognizes(out, SEARCHED_BYTES)) || isSpool(out)) {
    throw badInput("out_is_raw", `${out} is a session's own record, and would be lost.`, "Choose another --out.");
  }
}

function isSpool(path: string): boolean {
  for (const record of peekRecords(path, { end: SEARCHED_BYTES })) if (toSpoolRecord(record)) return true;
  return false;
}
