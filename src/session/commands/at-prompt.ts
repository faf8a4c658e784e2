/**
 * Tells whether a program is at its prompt. The screen gives a candidate, by a mark or by its text. It counts only once
 * the program has also read all its input and is waiting for more, so output that looks like a prompt does not.
 */

import type { HostedProgram } from "../program/hosted-program.ts";
import type { Recheck } from "../waits/watcher.ts";
import { withoutEnding } from "./output-text.ts";
import {
  hasQuestionMark,
  hasSameModes,
  knownPrompt,
  looksLikeContinuation,
  looksLikePrompt,
  looksLikeQuestion,
  type Prompt,
} from "./prompts.ts";

/** A candidate counts only once there has been no input or output for `quietMs`. */
type Candidate = Prompt & { quietMs: number };

export interface PromptHints {
  /** Gives the offset at which a line ends with the prompt that the user has described, or -1. */
  findGiven?: (line: string) => number;
  /** The last line that was entered is not the last of its text. */
  hasMoreLines?: boolean;
}

/** For a prompt that is only known by how it looks. */
export const NEW_PROMPT_QUIET_MS = 250;
/** For a shell with marks that has printed something, but has not started the line. */
const UNSTARTED_QUIET_MS = 100;
const MAX_POLL_MS = 50;

/** The revision at which each program was last checked, and the result. The check is too slow to repeat at each poll. */
const readElsewhere = new WeakMap<HostedProgram, [revision: number, result: boolean]>();

/** A shared ssh connection reads the terminal from a process that the program did not start. */
function isReadElsewhere(program: HostedProgram): boolean {
  const [revision, known = false] = readElsewhere.get(program) ?? [];
  const result = revision === program.revision ? known : program.pty.isHeldElsewhere;
  readElsewhere.set(program, [program.revision, result]);
  return result;
}

/** Whether the program has dealt with all input, and all its output is on the screen. The order of the checks matters. */
export function isReading(program: HostedProgram, recheckIn: Recheck): boolean {
  const { pty } = program;
  const quietMs = program.quietMs;
  // No event tells when a process starts to read. It usually does so within a millisecond of its prompt.
  recheckIn(Math.min(quietMs / 4, MAX_POLL_MS));
  if (pty.hasUnreadInput) return false;
  const hasReader = pty.hasWaitingReader !== false || (quietMs > NEW_PROMPT_QUIET_MS && isReadElsewhere(program));
  return hasReader && !pty.hasUnreadOutput;
}

/** The shell has marks, but none has come since the line was entered. */
function beforeStart({ commands, pty, terminal }: HostedProgram): Candidate | undefined {
  const line = terminal.mainScreen.textBeforeCursor();
  const quietMs = UNSTARTED_QUIET_MS;
  if (commands.prompts.includes(line)) return { kind: "rejected", quietMs };
  if (hasQuestionMark(line) && !looksLikeContinuation(line)) return { kind: "question", quietMs };
  // Behind ssh, the mark may only be late.
  return looksLikeContinuation(line) || pty.foregroundGroup === pty.pid ? { kind: "continuation", quietMs } : undefined;
}

function byText(program: HostedProgram, isGuessAllowed: boolean): Candidate | undefined {
  const { commands, terminal } = program;
  const { entry, reader, prompts, phase } = commands;
  const line = commands.promptLine;
  if (line.trim() === "") return undefined;
  const isSameProgram = reader.group === entry?.reader.group;
  // The shell will mark its own prompt, so this can only be that of a program that the line has started.
  const isInsideCommand = phase === "running" && !entry?.isNested;
  if (isInsideCommand && isSameProgram && !reader.isRaw) return undefined;

  const isContinued = entry && !prompts.includes(line);
  if (isContinued && isSameProgram && !isInsideCommand && looksLikeContinuation(line) && !hasAnswered(program))
    return { kind: "continuation", quietMs: reader.hasBracketedPaste ? UNSTARTED_QUIET_MS : 0 };

  const typedAt = isSameProgram && !entry.isAhead ? knownPrompt(entry.firstPrompt, entry.reader) : undefined;
  const isRepeated = typedAt?.pattern.test(line) && !looksLikeContinuation(line);
  const known = prompts.atEndOf(line, reader.group) ?? (isRepeated ? typedAt : undefined);
  if (known) {
    const isSetUp = hasSameModes(known.reader, reader);
    const kind = known === typedAt && (hasQuestionMark(line) || reader.hidesInput) ? "question" : "known";
    return isSetUp ? { ...known, kind, quietMs: isInsideCommand ? NEW_PROMPT_QUIET_MS : 0 } : undefined;
  }

  const isLineEditor = reader.hasBracketedPaste && !looksLikeQuestion(line);
  const mayBePrompt = isLineEditor || (looksLikePrompt(line) && !reader.hidesInput);
  if (!isGuessAllowed || !mayBePrompt || terminal.frame().cursor === null) return undefined;
  const isSameEditor = isLineEditor && isSameProgram && entry.reader.hasBracketedPaste && !isInsideCommand;
  const isCertain = looksLikePrompt(line) && (isSameEditor || (!entry && program.pty.hasWaitingReader));
  return { kind: "new", quietMs: isCertain ? 0 : NEW_PROMPT_QUIET_MS };
}

/** Whether more lines have been printed since Enter than the echo accounts for. */
function hasAnswered({ commands: { entry }, terminal }: HostedProgram): boolean {
  if (!entry || entry.reader.hasBracketedPaste) return false;
  return (terminal.mainScreen.linesBelow(entry.row) ?? Number.POSITIVE_INFINITY) > entry.text.split("\n").length - 1;
}

/** The program has taken a line, printed no answer, and waits as it did before. Whatever it shows, it wants the rest. */
function waitsForMore(program: HostedProgram): Candidate | undefined {
  const { commands, terminal, pty } = program;
  const { entry, reader } = commands;
  const isAsBefore = entry && reader.group === entry.reader.group && hasSameModes(reader, entry.reader);
  const line = terminal.mainScreen.textBeforeCursor();
  if (!isAsBefore || hasAnswered(program) || looksLikeQuestion(line)) return undefined;
  // A program with an event loop waits for input while it works, too.
  const mayBeWorking = line === "" && !commands.editor.isSameEdit && !pty.idleness;
  return mayBeWorking ? undefined : { kind: "continuation", quietMs: UNSTARTED_QUIET_MS };
}

function candidateOf(program: HostedProgram, { findGiven, hasMoreLines }: PromptHints): Candidate | undefined {
  const { commands, terminal, lastOutputAt = 0, lastInputAt = 0 } = program;
  const { phase } = commands;
  if (phase === "prompt") {
    // The prompt's text comes after its mark, and a key such as Ctrl-C brings a new prompt.
    const isDrawn = terminal.mainScreen.textBeforeCursor() !== "" && lastOutputAt > lastInputAt;
    return { kind: "marked", quietMs: isDrawn ? 0 : NEW_PROMPT_QUIET_MS };
  }
  if (commands.isOnEnteredLine || phase === "finished") return undefined;
  if (phase === "entered") return beforeStart(program);
  const candidate = byText(program, !findGiven) ?? (hasMoreLines ? waitsForMore(program) : undefined);
  const line = terminal.mainScreen.textBeforeCursor();
  const givenStart = findGiven?.(line) ?? -1;
  // A known prompt tells where the output on its line ends, unless the given one takes in the whole line.
  const isKnown = candidate?.kind === "known" && (givenStart > 0 || commands.prompts.includes(line));
  if (givenStart >= 0 && !isKnown) return { kind: "new", quietMs: 0 };
  return candidate && lastOutputAt < lastInputAt ? { ...candidate, quietMs: NEW_PROMPT_QUIET_MS } : candidate;
}

/** The prompt at which the program waits now, if any. */
export function promptOf(program: HostedProgram, recheckIn: Recheck, hints: PromptHints = {}): Prompt | undefined {
  const { terminal } = program;
  if (program.exit || terminal.onAlternateScreen || terminal.synchronizedUpdate !== undefined) return undefined;
  if (program.commands.idleAt) return program.commands.idleAt;
  const candidate = candidateOf(program, hints);
  // The terminal's settings can change with no output.
  if (!candidate) return void recheckIn(Math.min(Math.max(program.quietMs, 1), MAX_POLL_MS));
  const remainingMs = candidate.quietMs - program.quietMs;
  if (remainingMs > 0) return void recheckIn(remainingMs);
  return isReading(program, recheckIn) ? candidate : undefined;
}

/** Collects the output up to `prompt`, which `promptOf` has just found, and remembers the prompt. */
export function acceptPrompt({ commands, terminal }: HostedProgram, prompt: Prompt): void {
  const { kind, pattern, withUpperLine } = prompt;
  const { editor, entry } = commands;
  const editorPrompt = editor.prompt;
  // A program that has only just started may have printed a banner since its editor did.
  const isSameProgram = entry?.reader.group === commands.reader.group;
  if (kind === "continuation" && entry) commands.transcript.skipEcho(entry, true);
  const line = editorPrompt ?? terminal.mainScreen.textBeforeCursor();
  commands.collect((text) => {
    if (kind === "question") return text;
    const output = isSameProgram ? editor.withoutTallPrompt(text) : undefined;
    if (output !== undefined) return output;
    if (withUpperLine?.test(text)) return text.replace(withUpperLine, "");
    return pattern && !editorPrompt ? text.replace(pattern, "") : withoutEnding(text, line);
  });
  commands.transcript.forgetEchoes();
  if (kind === "question") return;
  if (kind === "rejected") Object.assign(commands, { phase: "prompt", status: 1 });
  if (kind === "new") commands.learnPrompt(line);
  // What stands at the cursor later on is a background job's output, unless it is the prompt again.
  const again = pattern ?? knownPrompt(line, commands.reader)?.pattern;
  commands.idleAt = { kind: kind === "continuation" ? kind : "known", pattern: again, withUpperLine };
}
