/** Reads a tape, with those that it takes in, and reports every mistake with its line and column. */

import { isUtf8 } from "node:buffer";
import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { badInput, TrecError } from "../../base/errors.ts";
import { plural } from "../../base/plural.ts";
import { widthOf } from "../../block/columns.ts";
import { isRow, type Mistake } from "../../block/parse.ts";
import { onFile } from "../../files/errors.ts";
import { type ReadingContext, readCommand, type ValueChecks } from "./commands.ts";
import { Scanner, TapeMistake } from "./scanner.ts";
import { DEFAULT_SETTINGS } from "./settings.ts";
import type { Tape, TapeFile } from "./tape.ts";
import { setUpScreenNoter } from "./text-outputs.ts";

const MAX_TAPE_BYTES = 64 * 2 ** 20;
/** Bounds what tapes that take each other in many times can ask for. */
const MAX_FILES = 1000;
const MAX_SHOWN_MISTAKES = 20;
/** Of a long line, so many characters are shown on each side of a mistake. */
const SHOWN_LENGTH = 60;

type FileMistake = Mistake & { file: TapeFile };

export const tapeLines = (text: string) => text.replace(/^\ufeff/, "").split(/\r\n?|\n/);

export function readTapeText(path: string): string {
  if (onFile("read", path, () => statSync(path).size) > MAX_TAPE_BYTES)
    throw badInput(
      "bad_tape",
      `${path} is larger than a tape may be, 64 MB.`,
      "Split it, or write {{rows}} for long output.",
    );
  const bytes = onFile("read", path, () => readFileSync(path));
  if (isUtf8(bytes) && !bytes.includes(0)) return bytes.toString();
  throw badInput("bad_tape", `${path} is not text in UTF-8.`, "If it is a tape, save it as UTF-8.");
}

function mistakeText({ file, line, column, message, hint }: FileMistake): string {
  const text = (file.lines[line] ?? "").replaceAll("\t", " ");
  const before = text.slice(Math.max(0, column - SHOWN_LENGTH), column);
  const shown = before + text.slice(column, column + SHOWN_LENGTH);
  return `${file.path}:${line + 1}:${column + 1}: ${message}\n  ${shown}\n  ${" ".repeat(widthOf(before))}^ ${hint}`;
}

function refusal(path: string, mistakes: FileMistake[]): TrecError {
  const shown = mistakes.slice(0, MAX_SHOWN_MISTAKES);
  const errors = shown.map(({ file, line, column, message, hint }) => ({
    file: file.path,
    line: line + 1,
    column: column + 1,
    message,
    hint,
  }));
  return badInput("bad_tape", `${path} has ${plural(mistakes.length, "error")}.`, shown.map(mistakeText).join("\n"), {
    errors,
  });
}

/** `text` stands for the file at `path`. */
export function parseTape(text: string, path: string, checks: ValueChecks = {}): Tape {
  const settings = { ...DEFAULT_SETTINGS };
  const tape: Tape = {
    path,
    files: [],
    settings,
    outputs: [],
    required: [],
    env: {},
    setups: [],
    commands: [],
    setUpScreens: new Map(),
    notices: [],
  };
  const mistakes: FileMistake[] = [];
  const clipboard = { text: "" };
  const noteSetUpScreen = setUpScreenNoter(tape);

  /** `open` holds the full paths of the files that are being read. */
  function readFile(file: TapeFile, open: readonly string[]): void {
    const scanner = new Scanner(file.lines);
    const report = (mistake: Mistake) => void mistakes.push({ ...mistake, file });
    const include = (written: string) => {
      // VHS looks from the current folder.
      const found = isAbsolute(written) || existsSync(written) ? written : join(dirname(file.path), written);
      const fail = (message: string, hint: string) => scanner.fail(message, hint, scanner.text.lastIndexOf(written));
      if (open.includes(resolve(found))) fail(`${found} takes itself in.`, "Remove this Source.");
      if (tape.files.length >= MAX_FILES)
        fail(`A tape may take in up to ${MAX_FILES} files.`, "Use Source less often.");
      const outputs = [...tape.outputs];
      try {
        readFile({ path: found, lines: tapeLines(readTapeText(found)) }, [...open, resolve(found)]);
      } catch (error) {
        if (!(error instanceof TrecError)) throw error;
        fail(error.message, error.hint);
      }
      tape.outputs = outputs;
    };
    tape.files.push(file);
    while (scanner.findCommand()) {
      const place = { file, line: scanner.line, column: scanner.column };
      try {
        readOne({ scanner, tape, place, clipboard, include, report, checks });
        noteSetUpScreen((file.lines[place.line] as string).slice(place.column));
      } catch (error) {
        if (!(error instanceof TapeMistake)) throw error;
        report(error.mistake);
        // The rest of a block that lost its command would only repeat the mistake.
        do scanner.moveToLine(scanner.line + 1);
        while (isRow(scanner.text) || (isRow(file.lines[scanner.line - 1] ?? "") && /^\s/.test(scanner.text)));
      }
    }
  }

  readFile({ path, lines: tapeLines(text) }, [resolve(path)]);
  if (mistakes.length > 0) throw refusal(path, mistakes);
  return tape;
}

function readOne(context: ReadingContext): void {
  const { scanner, place, tape } = context;
  if (isRow(scanner.text))
    scanner.fail("This row belongs to no Screen.", "Write Screen above it, with no comment in between.");
  const action = readCommand(context);
  if (!action) return;
  const end =
    action.kind === "screen" ? action.blockPlace.headStart : scanner.line === place.line ? scanner.column : undefined;
  const source = (place.file.lines[place.line] as string).slice(place.column, end).trim();
  tape.commands.push({ ...action, place, source });
}

export const readTape = (path: string, checks?: ValueChecks) => parseTape(readTapeText(path), path, checks);
