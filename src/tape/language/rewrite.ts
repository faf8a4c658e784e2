/** Changes blocks and exit statuses in a tape's files, and leaves every other byte as it is. */

import { realpathSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { cannotRun } from "../../base/errors.ts";
import type { Block } from "../../block/block.ts";
import { isRow } from "../../block/parse.ts";
import { writeFile } from "../../files/write.ts";
import { readTapeText, tapeLines } from "./read.ts";
import type { ScreenCommand, TapeCommand, TapeFile } from "./tape.ts";
import { blockText } from "./write.ts";

export type TapeEdit = { command: ScreenCommand; block: Block } | { command: TapeCommand; status: number };

/** The lines that take the place of the command's. */
function editedLines(edit: TapeEdit, text: string): string[] {
  const { file, line, column } = edit.command.place;
  if ("status" in edit) {
    const { source } = edit.command;
    return [text.slice(0, column) + source.replace(/\d+$/, `${edit.status}`) + text.slice(column + source.length)];
  }
  const { headStart, headEnd, endLine } = edit.command.blockPlace;
  const firstRow = file.lines.slice(line + 1, endLine).find(isRow);
  const { head, rows } = blockText(edit.block, firstRow && /^\s*/.exec(firstRow)?.[0]);
  return [text.slice(0, headStart) + head + text.slice(headEnd), ...rows];
}

function rewriteFile(file: TapeFile, edits: readonly TapeEdit[]): void {
  const text = readTapeText(file.path);
  const lines = tapeLines(text);
  if (!isDeepStrictEqual(lines, file.lines))
    throw cannotRun(
      "tape_changed",
      `${file.path} changed while it ran, so it was not updated.`,
      "Run the update again.",
    );
  const edited = lines.map((line) => [line]);
  // From the last, so that the columns of the others stay right.
  for (const edit of edits.toReversed()) {
    const { line } = edit.command.place;
    const [first = "", ...rest] = edited[line] as string[];
    edited[line] = [...editedLines(edit, first), ...("status" in edit ? rest : [])];
    if ("block" in edit) edited.fill([], line + 1, edit.command.blockPlace.endLine);
  }
  const [bom = "", lineEnd = "\n"] = [/^\ufeff/.exec(text)?.[0], /\r\n?|\n/.exec(text)?.[0]];
  writeFile(realpathSync(file.path), bom + edited.flat().join(lineEnd));
}

/** The edits must be in the order of their commands. */
export function rewriteTape(edits: readonly TapeEdit[]): void {
  for (const file of new Set(edits.map(({ command }) => command.place.file)))
    rewriteFile(
      file,
      edits.filter(({ command }) => command.place.file === file),
    );
}
