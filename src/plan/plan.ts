/**
 * Turns a recording into a plan, from which `codegen` writes scripts: the steps that repeat it, each with a pause or a
 * wait before it. `actions.ts` decodes the input. In the `screen` timing mode, `infer/` finds what to wait for.
 */

import { badInput } from "../base/errors.ts";
import { MAX_DELAY_MS } from "../base/ranges.ts";
import { formatStep } from "../input/steps.ts";
import type { Recording, RecordingHeader } from "../recording/events.ts";
import { formatTime } from "../recording/time.ts";
import type { Frame } from "../screen/frame.ts";
import { textRows } from "../screen/text.ts";
import { promptText } from "../session/secrets/secret-prompt.ts";
import { type Action, type Ending, readActions } from "./actions.ts";
import { analyze } from "./infer/checkpoints.ts";
import { type CuedInput, cuedInputs } from "./infer/cued-input.ts";
import { joinGestures, joinRuns } from "./joins.ts";

export const TIMING_MODES = ["merge", "interval", "recorded", "none", "screen"] as const;
export const DEFAULT_MERGE_THRESHOLD_MS = 500;
export const DEFAULT_INTERVAL_MS = 250;

const SNIPPET_ROWS = 3;
const SNIPPET_COLUMNS = 100;

export interface PlanOptions {
  timing?: (typeof TIMING_MODES)[number];
  mergeThresholdMs?: number;
  intervalMs?: number;
  /** Throws on input that cannot be decoded, instead of making it a `bytes` step with a note. */
  strict?: boolean;
}

/** What comes before a step, or before the recording's end. */
export interface BeforeStep {
  sleepMs: number;
  /** The last few rows that appeared since the previous step, for comments. Empty after typing. */
  output: string[];
  /** In the `screen` mode, what to wait for in place of a pause. */
  wait?: Omit<CuedInput, "actions" | "frame">;
}

interface PlannedStep extends Omit<Action, "frame">, BeforeStep {
  /** Why a step is raw bytes. */
  note?: string;
}

export interface Plan {
  header: RecordingHeader;
  /** Pauses are in `sleepMs`, never `sleep` steps. In every mode, a `wait` for its prompt precedes a secret. */
  steps: PlannedStep[];
  /** The variables that the `secret` steps read. */
  secrets: string[];
  ending: Omit<Ending, "frame"> & BeforeStep;
}

/** Actions closer than `joinUnderMs` are joined. `sleep` turns a gap into a pause. `isEdge`: the first or last gap. */
function timingRules(options: PlanOptions): { joinUnderMs: number; sleep(gapMs: number, isEdge: boolean): number } {
  const { mergeThresholdMs = DEFAULT_MERGE_THRESHOLD_MS, intervalMs = DEFAULT_INTERVAL_MS } = options;
  switch (options.timing ?? "merge") {
    case "merge":
      return { joinUnderMs: mergeThresholdMs, sleep: (gapMs) => (gapMs < mergeThresholdMs ? 0 : gapMs) };
    case "interval":
      return { joinUnderMs: Infinity, sleep: (_, isEdge) => (isEdge ? 0 : intervalMs) };
    case "recorded":
      return { joinUnderMs: 0.5, sleep: (gapMs) => gapMs };
    case "none":
    case "screen":
      return { joinUnderMs: Infinity, sleep: () => 0 };
  }
}

function newRows(before: Action | undefined, frame: Frame): string[] {
  if (before?.step.kind === "text" || before?.step.kind === "secret") return [];
  const old = new Set(textRows(before?.frame.lines ?? []));
  const rows = textRows(frame.lines).filter((row) => row !== "" && !old.has(row));
  return rows.slice(-SNIPPET_ROWS).map((row) => [...row.trim()].slice(0, SNIPPET_COLUMNS).join(""));
}

/** The longest part of a prompt that would read the same for another user, host or folder. */
export function stablePrompt(frame: Frame, { cwd, home, user, host }: RecordingHeader): string {
  let parts = [promptText(frame)];
  for (const name of [cwd, home, host, user]) if (name) parts = parts.flatMap((part) => part.split(name));
  return parts.reduce((longest, part) => (part.length > longest.length ? part : longest)).trim();
}

function undecodedNote({ step, timeMs }: Action, path: string, strict = false): string {
  const note = `input at ${formatTime(timeMs)} is not text, a key or a mouse report`;
  if (!strict) return `The ${note}.`;
  const message = `In ${path}, the ${note}: ${formatStep(step).slice(0, 80)}.`;
  throw badInput("undecoded_input", message, "Leave out --strict to send it as raw bytes.", { timeMs });
}

type WithWait<T> = T & Pick<BeforeStep, "wait">;

function* timedActions(recording: Recording, joinUnderMs: number): Generator<Action, Ending> {
  let ending!: Ending;
  function* actions() {
    ending = yield* readActions(recording);
  }
  yield* joinRuns(joinGestures(actions()), joinUnderMs);
  return ending;
}

/** Attaches each cue to the action that follows it. */
function* cuedActions(recording: Recording): Generator<WithWait<Action>, WithWait<Ending>> {
  const analysis = analyze(recording);
  let wait: BeforeStep["wait"];
  let last!: Frame;
  for (const { actions, frame, ...after } of cuedInputs(analysis)) {
    last = frame;
    for (const [i, action] of actions.entries()) yield i === 0 && wait ? { ...action, wait } : action;
    wait = actions.length > 0 || after.cue ? after : wait;
  }
  return { frame: last, timeMs: analysis.durationMs, exit: analysis.exit, wait };
}

export function makePlan(recording: Recording, options: PlanOptions = {}): Plan {
  const { header, path } = recording;
  const { joinUnderMs, sleep } = timingRules(options);
  const actions: ReturnType<typeof cuedActions> =
    options.timing === "screen" ? cuedActions(recording) : timedActions(recording, joinUnderMs);
  const steps: PlannedStep[] = [];
  let previous: Action | undefined;
  const before = (timeMs: number, frame: Frame, isEdge: boolean): BeforeStep => {
    // A script sends a click or a drag at once, so `recorded` adds its duration to the next pause.
    const sinceMs = (options.timing === "recorded" ? previous?.timeMs : previous?.endMs) ?? 0;
    // Rounding the times, not their difference, keeps the sum of the pauses from drifting.
    const gapMs = Math.max(0, Math.round(timeMs) - Math.round(sinceMs));
    return { sleepMs: Math.min(MAX_DELAY_MS, sleep(gapMs, isEdge)), output: newRows(previous, frame) };
  };

  let next = actions.next();
  for (; !next.done; next = actions.next()) {
    const action = next.value;
    const { frame, ...rest } = action;
    const planned: PlannedStep = { ...rest, ...before(action.timeMs, frame, previous === undefined) };
    if (action.step.kind === "bytes") planned.note = undecodedNote(action, path, options.strict);
    // A secret that came early would be echoed, thrown away by the prompt, or run as a command.
    const prompt = action.step.kind === "secret" ? stablePrompt(frame, header) : "";
    if (prompt === "") steps.push(planned);
    else {
      const { wait, ...bare } = planned;
      // When a password is asked for again, the old prompt is still shown. Only the cue waits for the new one.
      const isAskedAgain = textRows(frame.lines).filter((row) => row.includes(prompt)).length > 1;
      const kept = wait && isAskedAgain && { wait };
      steps.push({ ...bare, ...kept, step: { kind: "wait", text: prompt }, sleepMs: 0 }, { ...bare, output: [] });
    }
    previous = action;
  }
  const { frame, ...end } = next.value;
  const secrets = steps.flatMap(({ step }) => (step.kind === "secret" ? [step.name] : []));
  return { header, steps, secrets, ending: { ...end, ...before(end.timeMs, frame, true) } };
}
