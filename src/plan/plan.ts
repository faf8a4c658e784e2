/** A recording as the steps and pauses that would repeat it. Every generator of scripts works from this. */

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
  /** Fails on input that cannot be decoded, which is otherwise a `bytes` step with a note. */
  strict?: boolean;
  /** In the `screen` mode, adds what to check after each wait. */
  isTest?: boolean;
}

/** What comes before a step, or before the end. */
export interface Lead {
  /** The pause, in whole milliseconds. 0 for none. */
  sleepMs: number;
  /** The last rows that appeared since the step before, less the echo of typing. Any text at all may be in them. */
  output: string[];
  /** In the `screen` mode, what to wait for in place of a pause. */
  wait?: Omit<CuedInput, "actions" | "frame">;
}

export interface PlannedStep extends Omit<Action, "frame">, Lead {
  /** Says why a step is raw bytes. */
  note?: string;
}

export interface Plan {
  header: RecordingHeader;
  /** Never a `sleep`: see `sleepMs`. A `wait` for the prompt stands before a secret in every timing mode. */
  steps: PlannedStep[];
  /** The environment variables that the `secret` steps read. */
  secrets: string[];
  ending: Omit<Ending, "frame"> & Lead;
}

/** Under what gap neighbours join, and what pause stands for the gap before an action. */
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

type Cued<T> = T & Pick<Lead, "wait">;

function* timedActions(recording: Recording, joinUnderMs: number): Generator<Action, Ending> {
  let ending!: Ending;
  function* actions() {
    ending = yield* readActions(recording);
  }
  yield* joinRuns(joinGestures(actions()), joinUnderMs);
  return ending;
}

function* cuedActions(recording: Recording, withAssertions?: boolean): Generator<Cued<Action>, Cued<Ending>> {
  const analysis = analyze(recording);
  let wait: Lead["wait"];
  let last!: Frame;
  for (const { actions, frame, ...after } of cuedInputs(analysis, withAssertions)) {
    last = frame;
    for (const [i, action] of actions.entries()) yield i === 0 && wait ? { ...action, wait } : action;
    wait = actions.length > 0 || after.cue || after.assertions.length > 0 ? after : wait;
  }
  return { frame: last, timeMs: analysis.durationMs, exit: analysis.exit, wait };
}

export function makePlan(recording: Recording, options: PlanOptions = {}): Plan {
  const { header, path } = recording;
  const { joinUnderMs, sleep } = timingRules(options);
  let ending!: Cued<Ending>;
  function* actions(): Generator<Cued<Action>> {
    ending = yield* options.timing === "screen"
      ? cuedActions(recording, options.isTest)
      : timedActions(recording, joinUnderMs);
  }

  const steps: PlannedStep[] = [];
  let previous: Action | undefined;
  const lead = (timeMs: number, frame: Frame, isEdge: boolean): Lead => {
    // A gesture is sent at once, so `recorded` makes up its duration afterwards.
    const sinceMs = (options.timing === "recorded" ? previous?.timeMs : previous?.endMs) ?? 0;
    // Rounding the times, not their difference, keeps the sum of the pauses from drifting.
    const gapMs = Math.max(0, Math.round(timeMs) - Math.round(sinceMs));
    return { sleepMs: Math.min(MAX_DELAY_MS, sleep(gapMs, isEdge)), output: newRows(previous, frame) };
  };

  for (const action of actions()) {
    const { frame, ...place } = action;
    const planned: PlannedStep = { ...place, ...lead(action.timeMs, frame, previous === undefined) };
    if (action.step.kind === "bytes") planned.note = undecodedNote(action, path, options.strict);
    // A secret that came early would be echoed, thrown away by the prompt, or run as a command.
    const prompt = action.step.kind === "secret" ? stablePrompt(frame, header) : "";
    if (prompt === "") steps.push(planned);
    else {
      const { wait, ...bare } = planned;
      // At a second try the first prompt is still there, and only the cue tells the new one from it.
      const isAskedAgain = textRows(frame.lines).filter((row) => row.includes(prompt)).length > 1;
      const kept = wait && (isAskedAgain || wait.assertions.length > 0) && { wait };
      steps.push({ ...bare, ...kept, step: { kind: "wait", text: prompt }, sleepMs: 0 }, { ...bare, output: [] });
    }
    previous = action;
  }
  const { frame, ...end } = ending;
  const secrets = steps.flatMap(({ step }) => (step.kind === "secret" ? [step.name] : []));
  return { header, steps, secrets, ending: { ...end, ...lead(end.timeMs, frame, true) } };
}
