/** Resumes an import in a later process, from a cursor that was saved in a file. */

import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { deserialize, serialize } from "node:v8";
import { badInput, cannotRun } from "../../base/errors.ts";
import { onFile } from "../../files/errors.ts";
import { sizeOf } from "../../files/folders.ts";
import { writeFile } from "../../files/write.ts";
import { packageVersion } from "../../package.ts";
import { nothingSkipped } from "../../trace/file.ts";
import { type ImportCursor, newCursor, readNewEvents, type SessionFiles, startImport } from "./importer.ts";

const MAGIC = "trec-cursor ";

/** Raise it when `ImportCursor` or a harness's state changes, since many builds share one package version. */
const LAYOUT = 3;

/** A cursor holds a parser's own state, so only the release that wrote it can resume from it. */
const firstLine = () => Buffer.from(`${MAGIC}${packageVersion()} ${LAYOUT} ${process.versions.v8}\n`);

/** The events that are new since the cursor at `path` was saved. Call `save` once they are all safely written. */
export function resumeTrace({ harness, id, transcript, spool }: SessionFiles, path: string) {
  const files = { harness, id, transcript, spool: spool && resolve(spool) };
  const cursor = readCursor(path) ?? newCursor(files);
  if (JSON.stringify(cursor.files) !== JSON.stringify(files)) {
    const message = `${path} is the cursor of ${cursor.files.transcript ?? cursor.files.spool}, with other arguments.`;
    throw badInput("wrong_cursor", message, "Give each import a cursor file of its own.");
  }
  cursor.skipped = nothingSkipped();
  const header = startImport(cursor, false);
  if (!header) {
    const message = `${transcript ?? spool} is of a session that has neither a transcript nor a finished turn yet.`;
    throw cannotRun("too_early", message, "Try again later, or leave out --cursor to import what there is.");
  }
  const save = () => writeFile(path, Buffer.concat([firstLine(), serialize(cursor)]), 0o600);
  return { header, events: readNewEvents(cursor), skipped: cursor.skipped, save };
}

function readCursor(path: string): ImportCursor | undefined {
  if (!sizeOf(path)) return undefined;
  const bytes = onFile("read", path, () => readFileSync(path));
  const notACursor = badInput("not_a_cursor", `${path} is not a whole cursor.`, "Name a new file, to start over.");
  if (bytes.toString("latin1", 0, MAGIC.length) !== MAGIC) throw notACursor;
  const line = firstLine();
  try {
    return line.equals(bytes.subarray(0, line.length)) ? deserialize(bytes.subarray(line.length)) : undefined;
  } catch {
    throw notACursor;
  }
}
