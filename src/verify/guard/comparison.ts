/** A recorded screen beside a new run's, with what led to them, and whether each stands at a prompt. */

import type { Step } from "../../input/steps.ts";
import type { Checkpoint } from "../../plan/infer/checkpoints.ts";
import type { Side } from "../../screen/diff.ts";
import type { Frame } from "../../screen/frame.ts";
import { textRows } from "../../screen/text.ts";
import { endsLine } from "./line-end.ts";
import type { Outline } from "./outline.ts";
import type { GuardScreen } from "./screen-text.ts";

export type Screens = Record<Side, GuardScreen>;

export interface GuardState {
  checkpoint: Checkpoint;
  now: Screens;
  /** At the comparison before. Absent in the first. */
  before?: Screens;
  /** When the line that is being typed began. */
  lineStart?: Screens;
  /** At the first comparison, if the program is the user's shell: its prompts, which may be quite unlike. */
  shell?: Screens;
  /** The input since `before`, and the step that is to come. */
  sent: Step[];
  next: Step;
  /** The new run has shown nothing since the last input. */
  isUnchanged(): boolean;
  /** All the input that is left only ends the session, so it does not depend on the output. */
  isLeaving(): boolean;
  /** Changed output counts too, where nothing else shows that the program is at the same point. */
  isStrict: boolean;
  outline(): Outline;
}

const PROMPT_END = /(?:[$#>:?\])❯»›]|(?<!\d)%)$/;
const SHELL_PROMPT_END = /(?:[$#]|(?<!\d)%)$/;
const SYMBOL = /[^\p{L}\p{N}\0]/u;

/** A prompt may show the folder or the branch, so it is known by its sign, or by a symbol of the shell's first. */
export function isShellPrompt({ now, shell }: GuardState, side: Side): boolean {
  const { prompt, isAlternate } = now[side];
  if (isAlternate || prompt === "") return false;
  if (SHELL_PROMPT_END.test(prompt)) return true;
  if (shell === now) return !/[?:\]]$/.test(prompt);
  const first = shell?.[side].prompt ?? "";
  return [0, -1].some((at) => prompt.at(at) === first.at(at) && SYMBOL.test(prompt.at(at) ?? ""));
}

/** Whether the recorded user typed at a prompt, and not ahead of one or in the middle of a line. */
export function isAtPrompt(comparison: GuardState): boolean {
  const { now, sent, lineStart } = comparison;
  const { prompt, isAlternate } = now.expected;
  const last = sent.at(-1);
  if (isAlternate || (last?.kind === "text" && prompt.endsWith(last.text.trim()))) return false;
  const start = lineStart?.expected.prompt;
  if (start && prompt !== start && prompt.startsWith(start) && !sent.some(endsLine)) return false;
  return PROMPT_END.test(prompt) || isShellPrompt(comparison, "expected");
}

/** Whether `line` is the top of a prompt of two lines: it starts or ends as the row above the shell's first did. */
export function isUpperPromptLine(line: string, first: Frame): boolean {
  const upper = textRows(first.lines)[(first.cursor?.y ?? 0) - 1] ?? "";
  const [was, is] = [upper.match(/\S+/g), line.match(/\S+/g)];
  if (!was || !is) return false;
  return is[0].startsWith(was[0]) || was[0].startsWith(is[0]) || is.at(-1) === was.at(-1);
}
