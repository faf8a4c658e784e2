/** What the guard's rules are given: the recorded screen and the new run's at one checkpoint, and what led to them. */

import { formatStep, type Step } from "../../input/steps.ts";
import type { Action } from "../../plan/actions.ts";
import type { Analysis, Checkpoint } from "../../plan/infer/checkpoints.ts";
import { joinWrapped } from "../../plan/infer/phrases.ts";
import { joinRuns } from "../../plan/joins.ts";
import type { Side } from "../../screen/diff.ts";
import type { Frame } from "../../screen/frame.ts";
import { textRows } from "../../screen/text.ts";
import { errorsIn, type GuardScreen, MAX_SCROLLED_ROWS } from "./guard-screen.ts";

type ScreenPair = Record<Side, GuardScreen>;

/** What the guard carries from one checkpoint to the next. */
export interface GuardHistory {
  /** At the previous checkpoint, leaving out full screens that may have been half drawn. */
  previous?: ScreenPair;
  /** At the last checkpoint outside a full-screen program. */
  before?: ScreenPair;
  /** At the last prompt, before the current line was typed. */
  lineStart?: ScreenPair;
  /** At the first checkpoint, if the program is the user's shell. Its prompt may differ from the recorded one. */
  shell?: ScreenPair;
  /** The input since the previous checkpoint. */
  sent: Step[];
  /** How many lines have been entered since `lineStart`. */
  entered: number;
  /** Input was typed ahead of the program, so its echo is mixed into the output differently in each run. */
  isAhead: boolean;
}

export interface GuardState extends GuardHistory {
  checkpoint: Checkpoint;
  now: ScreenPair;
  next: Step;
  /** The new run's screen at its last input. */
  frameBeforeInput: Frame;
  /** When the recorded user sent `next`. */
  timeMs: number;
  facts(): RecordingFacts;
}

/** Covers the whole recording, including what is yet to run. */
interface RecordingFacts {
  /** The `key`, from `errorsIn`, of each error message that the recording shows. */
  errors: Set<string>;
  /** From this time on, the input only ends the session, so it does not depend on the output. */
  exitsAtMs: number;
}

const EXIT_KEY = /^(?:ctrl-[cd]|text:q)$/;
const EXIT_LINE = /^text:(?:exit|quit|logout|[:\\]?q)(?: \d+|\(\))?$/;
/** How many final actions are searched: enough for a few such lines, typed key by key. */
const LAST_ACTIONS = 40;

/** Enter, or the line feed that ends a line of piped input. */
export const endsLine = (step: Step | undefined) =>
  step?.kind === "key" && (step.key === "enter" || (step.ctrl && step.key === "j"));

function exitTime(lastActions: Action[]): number {
  const actions = [...joinRuns(lastActions, Infinity)];
  const words = actions.map(({ step }) => formatStep(step));
  let at = words.length;
  for (;;) {
    if (EXIT_KEY.test(words[at - 1] ?? "")) at--;
    else if (endsLine(actions[at - 1]?.step) && EXIT_LINE.test(words[at - 2] ?? "")) at -= 2;
    else break;
  }
  // Actions from one write share a time, so an exit counts only if it came later than the input before it.
  const workEndsMs = actions[at - 1]?.endMs ?? -1;
  return actions.slice(at).find(({ timeMs }) => timeMs > workEndsMs)?.timeMs ?? Infinity;
}

export function factsOf(analysis: Analysis): RecordingFacts {
  const errors = new Set<string>();
  let lastActions: Action[] = [];
  for (const { frame, above, passed, actions } of analysis.checkpoints({ rowsAbove: MAX_SCROLLED_ROWS })) {
    for (const lines of [...passed.map((drawn) => drawn.lines), [...above, ...frame.lines]])
      for (const { key } of errorsIn(joinWrapped(textRows(lines), lines))) errors.add(key);
    lastActions = [...lastActions, ...actions.filter(({ step }) => step.kind !== "mark")].slice(-LAST_ACTIONS);
  }
  return { errors, exitsAtMs: exitTime(lastActions) };
}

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

/** Whether `line` is the top of a two-line prompt: it starts or ends like the row above the prompt in `first`. */
export function isUpperPromptLine(line: string, first: GuardScreen): boolean {
  const upper = first.rows()[(first.frame.cursor?.y ?? 0) - 1] ?? "";
  const [was, is] = [upper.match(/\S+/g), line.match(/\S+/g)];
  if (!was || !is) return false;
  return is[0].startsWith(was[0]) || was[0].startsWith(is[0]) || is.at(-1) === was.at(-1);
}
