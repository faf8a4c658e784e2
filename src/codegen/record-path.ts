import { isAbsolute, normalize, resolve, sep } from "node:path";
import { badInput } from "../base/errors.ts";

/** The path for a script to record to. It is made absolute if, from another folder, it could overwrite `source`. */
export function recordPath(source: string, recordFile: string | undefined): string | undefined {
  if (recordFile === undefined) return undefined;
  if (recordFile === "") throw badInput("usage", "--record-file is empty.", "Name a file, such as rerun.trec.");
  const tail = normalize(recordFile).replace(/^(\.\.[\\/])+/, "");
  return !isAbsolute(tail) && resolve(source).endsWith(sep + tail) ? resolve(recordFile) : recordFile;
}
