/** Tells from the cursor's line where the recorded user was: at a prompt, in the middle of a line, or in a document. */

import type { Side } from "../../screen/diff.ts";
import { endsLine } from "./facts.ts";
import type { GuardScreen } from "./guard-screen.ts";
import type { GuardState } from "./state.ts";

const PROMPT_END = /(?:[$#>:?\])❯»›]|(?<!\d)%)$/;
const SHELL_PROMPT_END = /(?:[$#]|(?<!\d)%)$/;
const SYMBOL = /[^\p{L}\p{N}\0]/u;

/**
 * A shell's prompt may show a folder or a branch, so it is known by its final `$`, `#` or `%`, or by starting or ending
 * with the same symbol as the shell's first prompt.
 */
export function isShellPrompt({ now, shell }: GuardState, side: Side): boolean {
  const { prompt, isAlternate } = now[side];
  if (isAlternate || prompt === "" || /[?:]$/.test(prompt)) return false;
  if (SHELL_PROMPT_END.test(prompt)) return true;
  if (shell === now) return !prompt.endsWith("]");
  const first = shell?.[side].prompt ?? "";
  return [0, -1].some((at) => prompt.at(at) === first.at(at) && SYMBOL.test(prompt.at(at) ?? ""));
}

/** Whether the recorded cursor is at a shell's prompt, even inside a full-screen program. */
export const isAtShell = (state: GuardState) =>
  isShellPrompt(state, "expected") || SHELL_PROMPT_END.test(state.now.expected.prompt);

/** Whether the recorded user is editing a line that was begun at a prompt. */
export function isMidLine({ now, lineStart, entered }: GuardState): boolean {
  const [start, line] = [lineStart?.expected.prompt, now.expected.prompt];
  return entered === 0 && start !== undefined && line !== start && line.startsWith(start);
}

/** Whether the recorded user typed at a prompt, and not ahead of one or in the middle of a line. */
export function isAtPrompt(state: GuardState): boolean {
  const { prompt, isAlternate } = state.now.expected;
  const last = state.sent.at(-1);
  // The echo of text that was typed ahead may not have come yet.
  const isEchoDue = state.isAhead && !state.checkpoint.isSettled;
  const isTyping = last?.kind === "text" && (isEchoDue || prompt.endsWith(last.text.trim()));
  if (isAlternate || isMidLine(state) || isTyping) return false;
  return PROMPT_END.test(prompt) || isShellPrompt(state, "expected");
}

/** Whether the last line was entered at the prompt that shows now, numbers aside, as in a REPL. */
export function isRepeatedPrompt({ now, lineStart, previous }: GuardState): boolean {
  const earlier = now.expected.isAlternate ? previous : lineStart;
  const [was, is = ""] = [earlier, now].map((screens) => screens?.expected.prompt.replace(/\d+/g, ""));
  return PROMPT_END.test(is) && was?.startsWith(is) === true;
}

/** Whether `line` is the top of a two-line prompt: it starts or ends like the row above the prompt in `first`. */
export function isUpperPromptLine(line: string, first: GuardScreen): boolean {
  const upper = first.rows()[(first.frame.cursor?.y ?? 0) - 1] ?? "";
  const [was, is] = [upper.match(/\S+/g), line.match(/\S+/g)];
  if (!was || !is) return false;
  return is[0].startsWith(was[0]) || was[0].startsWith(is[0]) || is.at(-1) === was.at(-1);
}

/** Whether the cursor's line holds a shell's prompt, with or without a command after it. */
export const isOnShellLine = ({ prompt }: GuardScreen) => prompt.split(" ").some((word) => SHELL_PROMPT_END.test(word));

/** Whether the cursor is on the last row, where a pager waits and an editor takes commands. */
export const isOnLastRow = ({ frame }: GuardScreen) => frame.cursor?.y === frame.lines.length - 1;

/**
 * Whether the cursor is in an editor's text. An editor opens with the cursor on the start of a line, where a form or a
 * question would have it after a label or inside a box. It counts as staying there until Enter or a prompt.
 */
export function isInDocument({ now, sent, wasInDocument }: GuardState): boolean {
  const screen = now.expected;
  const { isAlternate, frame, pane } = screen;
  const isInBox = pane.cursor?.x !== frame.cursor?.x;
  if (!isAlternate || !frame.cursor || isInBox || isOnLastRow(screen) || PROMPT_END.test(screen.prompt)) return false;
  if (wasInDocument && !sent.some(endsLine)) return true;
  const isAtLineStart = /^\d*$/.test(screen.prompt);
  return isAtLineStart && screen.cursorRow() !== screen.prompt;
}
