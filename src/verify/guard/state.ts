/** What the guard's rules are given: the recorded screen and the new run's at one checkpoint, and what led to them. */

import { formatStep, type Step } from "../../input/steps.ts";
import type { Action } from "../../plan/actions.ts";
import type { Analysis, Checkpoint } from "../../plan/infer/checkpoints.ts";
import { joinWrapped } from "../../plan/infer/phrases.ts";
import type { Masker } from "../../plan/infer/volatile.ts";
import { joinRuns } from "../../plan/joins.ts";
import type { Side } from "../../screen/diff.ts";
import type { Frame } from "../../screen/frame.ts";
import { textRows } from "../../screen/text.ts";
import { errorsIn, type GuardScreen, guardScreen } from "./guard-screen.ts";

export type ScreenPair = Record<Side, GuardScreen>;

export interface GuardState {
  checkpoint: Checkpoint;
  now: ScreenPair;
  /** At the previous checkpoint. Absent at the first. */
  before?: ScreenPair;
  /** At the last prompt, before the current line was typed. */
  lineStart?: ScreenPair;
  /** At the first checkpoint, if the program is the user's shell. Its prompt may differ from the recorded one. */
  shell?: ScreenPair;
  /** The input since `before`. */
  sent: Step[];
  next: Step;
  /** The new run's screen has not changed since the last input. */
  isUnchanged(): boolean;
  /** All the input that is left only ends the session, so it does not depend on the output. */
  isExiting(): boolean;
  /** Changed output is also a divergence. `verify` is strict, and `replay` is not. */
  isStrict: boolean;
  facts(): RecordingFacts;
}

/** Covers the whole recording, including what is yet to run. */
export interface RecordingFacts {
  /** For each phrase and prompt, the time of the first checkpoint that shows it. */
  firstShownMs: Map<string, number>;
  /** The `key`, from `errorsIn`, of each error message that the recording shows. */
  errors: Set<string>;
  /** From this time on, the input only ends the session. */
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

export function factsOf(analysis: Analysis, masker: Masker): RecordingFacts {
  const firstShownMs = new Map<string, number>();
  const errors = new Set<string>();
  let lastActions: Action[] = [];
  for (const checkpoint of analysis.checkpoints()) {
    const { frame, isAlternate, passed, actions, timeMs } = checkpoint;
    const { phrases, prompt } = guardScreen(frame, isAlternate, checkpoint, masker);
    for (const phrase of [...phrases, prompt]) if (!firstShownMs.has(phrase)) firstShownMs.set(phrase, timeMs);
    for (const { lines } of [...passed, frame])
      for (const { key } of errorsIn(joinWrapped(textRows(lines), lines))) errors.add(key);
    lastActions = [...lastActions, ...actions.filter(({ step }) => step.kind !== "mark")].slice(-LAST_ACTIONS);
  }
  return { firstShownMs, errors, exitsAtMs: exitTime(lastActions) };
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
  if (isAlternate || prompt === "") return false;
  if (SHELL_PROMPT_END.test(prompt)) return true;
  if (shell === now) return !/[?:\]]$/.test(prompt);
  const first = shell?.[side].prompt ?? "";
  return [0, -1].some((at) => prompt.at(at) === first.at(at) && SYMBOL.test(prompt.at(at) ?? ""));
}

/** Whether the recorded user typed at a prompt, and not ahead of one or in the middle of a line. */
export function isAtPrompt(state: GuardState): boolean {
  const { now, sent, lineStart } = state;
  const { prompt, isAlternate } = now.expected;
  const last = sent.at(-1);
  if (isAlternate || (last?.kind === "text" && prompt.endsWith(last.text.trim()))) return false;
  const start = lineStart?.expected.prompt;
  if (start && prompt !== start && prompt.startsWith(start) && !sent.some(endsLine)) return false;
  return PROMPT_END.test(prompt) || isShellPrompt(state, "expected");
}

/** Whether `line` is the top of a two-line prompt: it starts or ends like the row above the prompt in `first`. */
export function isUpperPromptLine(line: string, first: Frame): boolean {
  const upper = textRows(first.lines)[(first.cursor?.y ?? 0) - 1] ?? "";
  const [was, is] = [upper.match(/\S+/g), line.match(/\S+/g)];
  if (!was || !is) return false;
  return is[0].startsWith(was[0]) || was[0].startsWith(is[0]) || is.at(-1) === was.at(-1);
}
