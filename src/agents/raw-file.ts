import { badInput } from "../base/errors.ts";
import { sizeOf } from "../files/folders.ts";
import { HARNESSES } from "./harnesses/all.ts";
import { peekRecords } from "./import/records.ts";
import { toSpoolRecord } from "./spool/record.ts";

/** A slip in `--out` must not replace a transcript or a spool, which may be the only copy of a session. */
export function refuseRawFile(out: string): void {
  if (!sizeOf(out)) return;
  for (const record of peekRecords(out, { end: 1024 * 1024 })) {
    if (!toSpoolRecord(record) && !Object.values(HARNESSES).some((harness) => harness.header(record, out))) continue;
    throw badInput("out_is_raw", `${out} is a session's own record, and would be lost.`, "Choose another --out.");
  }
}
