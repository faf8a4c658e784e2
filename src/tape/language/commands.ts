/** How each command of a tape is read. A new command is a row of COMMAND_READERS. */

import { TrecError } from "../../base/errors.ts";
import { didYouMean, looseName } from "../../base/suggest.ts";
import { type Mistake, parseBlock } from "../../block/parse.ts";
import { KEY_NAMES, parseKey } from "../../input/keys.ts";
import { parseStep } from "../../input/steps.ts";
import { type Scanner, TapeMistake } from "./scanner.ts";
import { LATE_SETTINGS, SETTING_NAMES, SETTING_READERS, type SettingName } from "./settings.ts";
import { type CommandPlace, placeText, type Tape, type TapeAction } from "./tape.ts";

/** What a command is read from and into. */
export interface ReadingContext {
  scanner: Scanner;
  tape: Tape;
  place: CommandPlace;
  /** The text of the last `Copy`. */
  clipboard: { text: string };
  /** Reads another tape's commands in this place. */
  include(path: string): void;
  report(mistake: Mistake): void;
  checks: ValueChecks;
}

/** Checks of the values that only a demo uses, by command or setting. Each throws a TrecError for one that will not do. */
export type ValueChecks = Partial<Record<"Output" | "Screenshot" | SettingName, (value: string) => unknown>>;

/** Gives what `read` reads. If the caller's check refuses it, that is a mistake at the value. */
function checked<T>({ scanner, checks }: ReadingContext, name: keyof ValueChecks, read: () => T): T {
  scanner.hasMore();
  const { line, column } = scanner;
  const value = read();
  try {
    checks[name]?.(String(value));
  } catch (error) {
    if (!(error instanceof TrecError)) throw error;
    throw new TapeMistake({ line, column, message: error.message, hint: error.hint });
  }
  return value;
}

const fileOf = (context: ReadingContext, name: "Output" | "Screenshot") =>
  checked(context, name, () => context.scanner.value("The file"));

/** Gives nothing for a command that only sets the tape up. */
type CommandReader = (context: ReadingContext) => TapeAction | undefined;

const MAX_COUNT = 100_000;

const delayOf = ({ scanner, tape }: ReadingContext) => scanner.ownTimeMs() ?? tape.settings.TypingSpeed;
const timeoutOf = ({ scanner, tape }: ReadingContext) => scanner.ownTimeMs() ?? tape.settings.WaitTimeout;
const countOf = (scanner: Scanner) =>
  scanner.hasMore() && scanner.peek(/\d/y) ? scanner.number("The count", 0, MAX_COUNT, true) : 1;

/** As in VHS, several strings and bare words are joined by blanks. A command's name ends them. */
function textOf(scanner: Scanner): string | undefined {
  const bareWord = () => {
    const word = scanner.hasMore() ? scanner.peek(/[^\s"'`]+/y) : undefined;
    return COMMAND_NAMES.includes(word?.split(/[@+]/)[0] ?? "") ? undefined : word && scanner.take(/[^\s"'`]+/y);
  };
  const stringOnNextLine = () => {
    const continues = !scanner.hasMore() && /^\s*["'`]/.test(scanner.lines[scanner.line + 1] ?? "");
    return continues && scanner.findCommand() ? scanner.string() : undefined;
  };
  const nextPart = () => scanner.string() ?? bareWord() ?? stringOnNextLine();
  const parts: string[] = [];
  for (let part = nextPart(); part !== undefined; part = nextPart()) parts.push(part);
  return parts.length > 0 ? parts.join(" ") : undefined;
}

const requiredText = (scanner: Scanner) =>
  textOf(scanner) ?? scanner.fail("The text is missing.", "Write it in quotes.");

/** A command that is the step of the same name. `usage` shows what follows the name. */
function stepCommand(name: string, usage: string, readValue: (scanner: Scanner) => string): CommandReader {
  return ({ scanner, tape }) => {
    scanner.hasMore();
    const { column } = scanner;
    const value = readValue(scanner);
    try {
      const step = parseStep(name === "Step" ? value : `${name}:${value}`);
      return { kind: "step", step, count: 1, delayMs: step.kind === "mark" ? 0 : tape.settings.TypingSpeed };
    } catch (error) {
      if (!(error instanceof TrecError)) throw error;
      if (name === "Step") return scanner.fail(error.message, error.hint, column);
      return scanner.fail(`${name} is not well formed.`, `Write ${name} ${usage}.`, column);
    }
  };
}

/** Numbers and lower-case words, with commas or blanks between them, or one string. */
const fields = (separator: string) => (scanner: Scanner) =>
  scanner.string() ?? (scanner.next(/[\da-z]+(?:[, ]+[\da-z]+)*/y) ?? "").replace(/[, ]+/g, separator);

const clickAt = stepCommand("Click", 'X,Y[,BUTTON], or Click "text"', fields(","));

function readClick(context: ReadingContext): TapeAction | undefined {
  const text = context.scanner.string();
  if (!text) return clickAt(context);
  return { kind: "step", step: { kind: "click-text", text }, count: 1, delayMs: context.tape.settings.TypingSpeed };
}

function readSet(context: ReadingContext): undefined {
  const { scanner, tape, place } = context;
  scanner.hasMore();
  const { column } = scanner;
  const written = scanner.next(/\w+/y) ?? "";
  const name = SETTING_NAMES.find((known) => looseName(known) === looseName(written));
  if (!name) {
    const hint = didYouMean(written, SETTING_NAMES) || `The settings are ${SETTING_NAMES.join(", ")}.`;
    return scanner.fail(`Unknown setting ${JSON.stringify(written)}.`, hint.trim(), column);
  }
  const read = () => SETTING_READERS[name](scanner, name);
  if (tape.commands.length === 0 || LATE_SETTINGS.includes(name)) {
    Object.assign(tape.settings, { [name]: checked(context, name, read) });
    return;
  }
  read();
  tape.notices.push(`${placeText(place)}: Set ${name} is ignored, as it comes after the first command. Move it up.`);
}

function readWait(context: ReadingContext): TapeAction {
  const { scanner, tape } = context;
  const scope = scanner.take(/\+\w*/y)?.slice(1).toLowerCase() ?? "line";
  if (scope !== "line" && scope !== "screen")
    return scanner.fail("Unknown kind of Wait.", "Write Wait+Line or Wait+Screen.", context.place.column);
  const timeoutMs = timeoutOf(context);
  return { kind: "wait", scope, timeoutMs, pattern: scanner.regex() ?? tape.settings.WaitPattern };
}

function expectCommand(isGone: boolean): CommandReader {
  return (context) => {
    const { scanner } = context;
    const timeoutMs = timeoutOf(context);
    const pattern = scanner.regex() ?? scanner.string();
    if (!pattern)
      return scanner.fail("There is nothing to look for.", 'Write "text" in quotes, or a /regular expression/.');
    return { kind: "expect", pattern, isGone, timeoutMs };
  };
}

/** The block's first line, which gives its size and cursor, may stand after the command's name. */
function readScreen(context: ReadingContext): TapeAction {
  const { scanner } = context;
  const timeoutMs = timeoutOf(context);
  const { line, text } = scanner;
  const headStart = text.slice(0, scanner.column).trimEnd().length;
  const head = text.slice(headStart).replace(/\s*(#.*)?$/s, "");
  const { block, end, mistakes } = parseBlock(scanner.lines, line, " ".repeat(headStart) + head);
  if (head !== "" && !block) return scanner.fail("A Screen takes no command after it.", "Start a new line.");
  mistakes.forEach(context.report);
  const endLine = Math.max(end, line + 1);
  scanner.moveToLine(endLine);
  return { kind: "screen", block, timeoutMs, blockPlace: { headStart, headEnd: headStart + head.length, endLine } };
}

function scrollCommand(direction: 1 | -1): CommandReader {
  return (context) => {
    const delayMs = delayOf(context);
    return { kind: "scroll-view", delayMs, rows: direction * countOf(context.scanner) };
  };
}

/** For a command that only sets the tape up. */
const setUp =
  (apply: (context: ReadingContext) => unknown): CommandReader =>
  (context) =>
    void apply(context);

function readEnv({ scanner, tape }: ReadingContext): undefined {
  const name = scanner.string() ?? scanner.next(/[^\s="']+/y);
  if (!name) return scanner.fail("The variable's name is missing.", 'Write Env NAME "value".');
  scanner.next(/=/y);
  tape.env[name] = scanner.value("The variable's value");
}

const COMMAND_READERS: Record<string, CommandReader> = {
  Output: setUp((context) => context.tape.outputs.push(fileOf(context, "Output"))),
  Require: setUp(({ scanner, tape }) => tape.required.push(scanner.value("The program"))),
  Set: readSet,
  Env: readEnv,
  Source: setUp(({ scanner, include }) => include(scanner.value("The tape"))),
  Setup: setUp(({ scanner, tape, place }) => tape.setups.push({ line: requiredText(scanner), place })),
  Start: setUp(({ scanner, tape }) => {
    if (tape.start !== undefined) return scanner.fail("The tape has a Start already.", "Keep one of them.", 0);
    tape.start = requiredText(scanner);
  }),
  Type: (context) => ({ kind: "type", delayMs: delayOf(context), text: requiredText(context.scanner) }),
  Copy: setUp(({ scanner, clipboard }) => Object.assign(clipboard, { text: requiredText(scanner) })),
  Paste: ({ scanner, clipboard }) => {
    const text = scanner.string();
    // VHS types what was copied, with no delay and not as a paste.
    if (text === undefined) return { kind: "type", text: clipboard.text, delayMs: 0 };
    return { kind: "step", step: { kind: "paste", text }, count: 1, delayMs: 0 };
  },
  ScrollUp: scrollCommand(-1),
  ScrollDown: scrollCommand(1),
  Sleep: ({ scanner }) => ({ kind: "sleep", ms: scanner.timeMs() }),
  Pause: ({ scanner }) => ({ kind: "pause", ms: scanner.timeMs() }),
  Wait: readWait,
  Expect: expectCommand(false),
  ExpectGone: expectCommand(true),
  ExpectExit: (context) => ({
    kind: "exit",
    timeoutMs: timeoutOf(context),
    status: context.scanner.number("The exit status", 0, 255, true),
  }),
  Screen: readScreen,
  Hide: () => ({ kind: "hide" }),
  Show: () => ({ kind: "show" }),
  Screenshot: (context) => ({ kind: "screenshot", path: fileOf(context, "Screenshot") }),
  Click: readClick,
  Drag: stepCommand("Drag", "X1,Y1,X2,Y2[,BUTTON]", fields(",")),
  Scroll: stepCommand("Scroll", "X,Y,up|down[,N]", fields(",")),
  Resize: stepCommand("Resize", "COLSxROWS", fields("x")),
  Mark: stepCommand("Mark", '"name"', (scanner) => scanner.value("The name")),
  Secret: stepCommand("Secret", "NAME, the name of an environment variable", (scanner) => scanner.value("The name")),
  Step: stepCommand("Step", "", (scanner) => scanner.value("The step")),
};

/** `page-up` is written `PageUp`. */
export const keyCommandName = (key: string) => key.replace(/(?:^|-)(.)/g, (_, letter) => letter.toUpperCase());

const COMMAND_NAMES = [...Object.keys(COMMAND_READERS), ...KEY_NAMES.map(keyCommandName), "Ctrl", "Alt", "Shift"];

function readKey(context: ReadingContext): TapeAction {
  const { scanner, place } = context;
  const modifiers = scanner.take(/(?:(?:ctrl|alt|shift) *\+ *)*/iy)?.replaceAll(" ", "") ?? "";
  const name =
    (modifiers ? scanner.take(/"."|[a-z]\w+|\S/iuy)?.replace(/^"(.)"$/u, "$1") : scanner.take(/\w\w+/y)) ?? "";
  const key = parseKey(modifiers + name);
  if (!key) {
    const written = name || (scanner.peek(/\S{1,40}/uy) ?? "");
    const guess = didYouMean(written, modifiers ? KEY_NAMES.map(keyCommandName) : COMMAND_NAMES, modifiers).trim();
    const hint = guess || (modifiers ? "Write one such as Ctrl+C or Alt+Enter." : 'To type text, write Type "text".');
    return scanner.fail(
      `Unknown ${modifiers ? "key" : "command"} ${JSON.stringify(modifiers + written)}.`,
      hint,
      place.column,
    );
  }
  // VHS leaves no time after a key with a modifier.
  const delayMs = modifiers ? (scanner.ownTimeMs() ?? 0) : delayOf(context);
  return { kind: "step", step: { kind: "key", ...key }, delayMs, count: countOf(scanner) };
}

const READERS_BY_NAME = new Map(Object.entries(COMMAND_READERS).map(([name, read]) => [name.toLowerCase(), read]));

/** Reads the command at the scanner's place. */
export function readCommand(context: ReadingContext): TapeAction | undefined {
  const read = READERS_BY_NAME.get(context.scanner.peek(/[a-z]+/iy)?.toLowerCase() ?? "");
  if (read) context.scanner.take(/[a-z]+/iy);
  return (read ?? readKey)(context);
}
