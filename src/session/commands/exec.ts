/** `exec` types a line at a program's prompt, and returns what it printed once the prompt is back. `read` catches up. */

import { badInput, cannotRun, type TrecError } from "../../base/errors.ts";
import { shellStatus } from "../../pty/exit-status.ts";
import type { CommandOutput, ExecRequest, ReadRequest } from "../contract.ts";
import { EXEC_OPTIONS } from "../options/calls.ts";
import type { HostedProgram } from "../program/hosted-program.ts";
import { failure } from "../waits/failures.ts";
import { compileRegex, withinTimeLimit } from "../waits/pattern.ts";
import type { Recheck } from "../waits/watcher.ts";
import { acceptPrompt, isReading, NEW_PROMPT_QUIET_MS, type PromptHints, promptOf } from "./at-prompt.ts";
import { eraseKeys, type LineKeys, refuseTabs, takeKeys } from "./line-keys.ts";
import { lastLines, type OutputText, splitLines } from "./output-text.ts";
import { isReady, type Prompt } from "./prompts.ts";

/** Text and then a blank or a sign. Progress, such as `40%` or `Working...`, does not end so. */
const AWAITS_ANSWER = /\S.*[^\p{L}\p{N}%.]$/u;
const NOTHING_TO_RUN = /^\s*(#.*)?\s*$/;

/** An error that shows the screen. Its exit code is 3, because `exec` passes on a command's own 1. */
function notTyped(program: HostedProgram, code: string, reason: string, advice: string): TrecError {
  const { hint, details } = failure(program, code, reason, advice);
  return cannotRun(code, `${reason} The line was not typed.`, hint, details);
}

function promptSearch({ prompt, flags }: ExecRequest): PromptHints["findGiven"] {
  if (prompt === undefined) return undefined;
  const { source, flags: ownFlags } = compileRegex(prompt, flags);
  const atEnd = new RegExp(`(?:${source}) *$`, ownFlags.replace(/[gmy]/g, ""));
  return (line) => withinTimeLimit(prompt, () => Math.max(line.search(atEnd), line.trimEnd().search(atEnd)));
}

/** Whether the program waits after something like a question. The line is then its answer. */
function isAsking(program: HostedProgram, recheckIn: Recheck): boolean {
  const { terminal } = program;
  const { lines, cursor } = terminal.frame();
  // A pager shows its status line in inverse video, and would take the line's characters for commands.
  const isStatusLine = cursor && lines[cursor.y]?.cells[0]?.style.inverse;
  if (isStatusLine || !AWAITS_ANSWER.test(terminal.mainScreen.textBeforeCursor())) return false;
  recheckIn(NEW_PROMPT_QUIET_MS / 5);
  return program.quietMs >= NEW_PROMPT_QUIET_MS && isReading(program, recheckIn);
}

/** Whether keys that were sent earlier would change the line. The echo of Ctrl-C does not count. */
function hasTypedText({ commands: { draft, editor, hasKeptLine }, terminal }: HostedProgram): boolean {
  if (hasKeptLine) return true;
  if (draft?.hasEscape && (editor.isSameEdit || draft.lineFeeds === terminal.mainScreen.lineFeeds)) return true;
  const line = terminal.mainScreen.textBeforeCursor();
  if (!draft?.prompt || !line.startsWith(draft.prompt)) return false;
  return line.slice(draft.prompt.length).replaceAll("^C", "").trim() !== "";
}

/** A line that is typed while another runs would be given the output and the status of that one. */
async function awaitTurn(
  program: HostedProgram,
  findGiven: PromptHints["findGiven"],
  timeoutMs: number,
  signal?: AbortSignal,
) {
  const { commands, terminal } = program;
  const check = (recheckIn: Recheck) => {
    if (program.exit) throw notTyped(program, "program_exited", "The program has ended.", "");
    const isSettled = program.quietMs >= NEW_PROMPT_QUIET_MS;
    if (terminal.onAlternateScreen && isSettled && isReading(program, recheckIn))
      throw notTyped(program, "full_screen", "A full-screen program is open.", 'Use "send", or quit it first.');
    if (hasTypedText(program)) {
      if (!isSettled) return void recheckIn(NEW_PROMPT_QUIET_MS / 5);
      throw notTyped(
        program,
        "line_not_empty",
        "Other keys have been typed at the prompt.",
        "Send enter or ctrl-c first.",
      );
    }
    if (terminal.onAlternateScreen) return void recheckIn(NEW_PROMPT_QUIET_MS / 5);
    const prompt = promptOf(program, recheckIn, { findGiven });
    if (prompt) acceptPrompt(program, prompt);
    else if (isAsking(program, recheckIn)) commands.collect();
    else return undefined;
    return true;
  };
  if (await program.until(check, timeoutMs, signal)) return;
  const advice =
    'If a command still runs, wait for it or send ctrl-c. If this is a prompt, describe it with "prompt", or give ^$ if the program shows none.';
  throw notTyped(program, "no_prompt", `No prompt came within ${timeoutMs} ms.`, advice);
}

function whatIsAwaited({ terminal, pty }: HostedProgram, prompt: Prompt | undefined): CommandOutput["waitsFor"] {
  if (prompt?.kind === "continuation") return "rest-of-line";
  if (terminal.onAlternateScreen) return "full-screen";
  return prompt || (pty.hasWaitingReader && terminal.mainScreen.textBeforeCursor() !== "") ? "input" : undefined;
}

function resultOf(program: HostedProgram, prompt: Prompt | undefined, output: OutputText): CommandOutput {
  const { commands, exit } = program;
  const text = { output: output.text, omittedLines: output.omittedLines };
  if (exit) return { ...text, exit: shellStatus(exit), state: "ended" };
  if (!prompt || !isReady(prompt)) {
    const waitsFor = whatIsAwaited(program, prompt);
    return { ...text, exit: null, state: "running", ...(waitsFor && { waitsFor }) };
  }
  if (prompt.kind === "new") return { ...text, exit: null, state: "done", prompt: commands.promptLine };
  if (commands.phase !== "prompt") return { ...text, exit: null, state: "done" };
  // After a blank line or a comment, a shell repeats the status of the command before.
  const { entry, status } = commands;
  const ranNothing =
    entry && !entry.isEdited && !entry.isNested && NOTHING_TO_RUN.test(entry.text) && output.text === "";
  return { ...text, exit: ranNothing ? 0 : status, state: "done" };
}

/** `type` writes keys, as a step does. */
export async function exec(
  program: HostedProgram,
  request: ExecRequest,
  type: (line: LineKeys) => Promise<void>,
  signal?: AbortSignal,
): Promise<CommandOutput> {
  const { commands } = program;
  const { timeoutMs = EXEC_OPTIONS.timeoutMs.default } = request;
  const line = request.line.replace(/\r\n?/g, "\n").replace(/\n$/, "");
  if (/[\0-\x08\x0b-\x1f\x7f]/.test(line))
    throw badInput("usage", "The line holds a control character.", 'Press keys with "send", such as ctrl-c or escape.');
  const findGiven = promptSearch(request);
  const deadline = performance.now() + timeoutMs;
  await awaitTurn(program, findGiven, timeoutMs, signal);

  const lines = line.split("\n");
  refuseTabs(program, line);
  // A block that is still open after indented lines or a final line feed is ended by a blank line, as a person would.
  let mayEndBlock = /\n[ \t]+\S|\n$/.test(request.line) && commands.phase !== "prompt";
  const check = (recheckIn: Recheck) =>
    program.exit ? null : promptOf(program, recheckIn, { findGiven, hasMoreLines: lines.length > 0 });
  let prompt: Prompt | undefined;
  commands.transcript.beginCommand();
  try {
    while (lines.length > 0) {
      await type(takeKeys(program, lines, prompt));
      prompt = (await program.until(check, deadline - performance.now(), signal)) ?? undefined;
      if (!prompt) break;
      acceptPrompt(program, prompt);
      if (prompt.kind === "question") break;
      if (lines.length > 0 || !mayEndBlock || prompt.kind !== "continuation") continue;
      lines.push("");
      mayEndBlock = false;
    }
  } catch (error) {
    commands.transcript.endCommand(false);
    throw error;
  }
  if (!prompt) commands.collect();
  const result = resultOf(program, prompt, lastLines(commands.transcript.endCommand(true), request.maxLines));
  if (commands.hasKeptLine) await type(eraseKeys(program, line));
  return lines.length > 0 ? { ...result, untypedLines: lines.length } : result;
}

export function read(program: HostedProgram, { all, tail, grep, flags, maxLines }: ReadRequest): CommandOutput {
  const filter = grep === undefined ? undefined : compileRegex(grep, flags?.replace(/[gy]/g, ""));
  const { commands, pty } = program;
  pty.catchUp();
  const prompt = promptOf(program, () => {});
  if (prompt) acceptPrompt(program, prompt);
  else commands.collect();
  const unread = commands.transcript.takeUnread();
  const { text, omittedLines } = all ? commands.transcript.everything() : unread;
  const allLines = splitLines(text);
  const matching = (regex: RegExp) => allLines.filter((line) => regex.test(line.replace(/\n$/, "")));
  const lines = filter ? withinTimeLimit(grep ?? "", () => matching(filter)) : allLines;
  // Lines before the tail were not asked for, so they do not count as left out.
  const wanted =
    tail !== undefined && tail <= lines.length
      ? { text: lines.slice(lines.length - tail).join(""), omittedLines: 0 }
      : { text: lines.join(""), omittedLines };
  return resultOf(program, prompt, lastLines(wanted, maxLines));
}
