/** The top of `trec verify`: chooses each recording's folder, runs it again (rerun.ts), and rewrites it if asked. */

import { badInput, type TrecError, toTrecError } from "../base/errors.ts";
import { DraftFile } from "../files/write.ts";
import { type Analysis, analyzeAsync } from "../plan/infer/checkpoints.ts";
import type { Recording } from "../recording/events.ts";
import { fixtureOf, inCopyOf } from "./fixture.ts";
import { confirmDivergence } from "./questions.ts";
import { type Mismatch, type RunOptions, type RunResult, rerun } from "./rerun.ts";
import { type RunFolder, runFolderOf } from "./run-folder.ts";
import { nameStep, type StepName } from "./step-names.ts";

interface VerifyOptions extends Omit<RunOptions, "secrets" | "recordTo" | "cwd" | "confirm"> {
  /** Where recordings with no fixture run, in place of their own folders. */
  cwd?: string;
  update: boolean;
}

export interface Case {
  recording: Recording;
  secrets: Record<string, string>;
}

export interface Outcome {
  file: string;
  status: "passed" | "failed" | "updated" | "error";
  checks: number;
  durationMs: number;
  recordedMs: number;
  /** Limits of this run that the user should know of. */
  notes: string[];
  fixture?: string;
  /** For `updated`, the first difference that was accepted. */
  failure?: Mismatch & StepName;
  lastScreen?: Analysis["lastScreen"];
  error?: TrecError;
}

async function run(one: Case, analysis: Analysis, folder: RunFolder, options: VerifyOptions): Promise<RunResult> {
  const { recording, secrets } = one;
  const { path, header, format } = recording;
  const { fixture } = folder;
  const keepFolderOf = folder.isAway ? header : undefined;
  const confirm = (reason: string, screen: string[]) => confirmDivergence(path, reason, screen, options.signal);
  const once = (recordTo?: string) => {
    const job = (cwd: string) => rerun(analysis, { ...options, cwd, secrets, recordTo, keepFolderOf, confirm });
    return folder.cwd === undefined ? inCopyOf(fixture, header.cwd, job) : job(folder.cwd);
  };
  if (!options.update) return once();
  if (format !== "trec") {
    const message = `${path} is a cast, and --update rewrites only .trec files.`;
    throw badInput("usage", message, 'Record it again with "trec record".');
  }
  // An update runs at the recorded pace, so try a fast run first. Only a fixture's copy is safe to run twice.
  const quick = fixture && (await once());
  if (quick && !quick.mismatch) return quick;
  const draft = new DraftFile(path, 0o600);
  try {
    const result = await once(draft.draftPath);
    if (result.mismatch && !result.obstacle) draft.commit();
    return result;
  } finally {
    draft.discard();
  }
}

function notesOn({ hasMonitor, header }: Analysis, { cwd, fixture }: RunFolder, { env }: VerifyOptions): string[] {
  const unset = header.envNames.filter((name) => (env[name] ?? process.env[name]) === undefined);
  return [
    !cwd && !fixture && "It ran in an empty folder, as its own was not found from here. --cwd names one.",
    hasMonitor && "A screen refreshes itself, so its rows with figures were not compared.",
    unset.length > 0 && `The recorded program was given ${unset.join(", ")}, not set here. Use --env.`,
  ].filter((note) => note !== false);
}

export function notRun(file: string, error: unknown): Outcome {
  return { file, status: "error", checks: 0, durationMs: 0, recordedMs: 0, notes: [], error: toTrecError(error) };
}

async function verifyOne(one: Case, options: VerifyOptions): Promise<Outcome> {
  const startedAt = performance.now();
  const file = one.recording.path;
  try {
    const folder = runFolderOf(one.recording, options);
    const analysis = await analyzeAsync(one.recording, options.signal);
    const { checks, mismatch, obstacle } = await run(one, analysis, folder, options);
    const shown = obstacle ?? mismatch;
    return {
      file,
      status: !shown ? "passed" : options.update && !obstacle ? "updated" : "failed",
      checks,
      durationMs: Math.round(performance.now() - startedAt),
      recordedMs: Math.round(analysis.durationMs),
      notes: notesOn(analysis, folder, options),
      fixture: folder.fixture,
      lastScreen: analysis.lastScreen,
      ...(shown && { failure: { ...shown, ...nameStep(analysis.checkpoints(), shown.at) } }),
    };
  } catch (error) {
    options.signal.throwIfAborted();
    return notRun(file, error);
  }
}

/** Recordings with a fixture run `jobs` at a time. The others may share a folder, so they follow one by one. */
export async function verifyAll(
  cases: readonly Case[],
  options: VerifyOptions,
  jobs: number,
  onOutcome: (outcome: Outcome) => void,
): Promise<void> {
  const isolated = cases.filter(({ recording }) => fixtureOf(recording.path));
  const work = async (queue: Iterable<Case>) => {
    for (const one of queue) onOutcome(await verifyOne(one, options));
  };
  const queue = isolated.values();
  // Every run must have cleaned up before an interruption is passed on.
  await Promise.allSettled(Array.from({ length: Math.min(jobs, isolated.length) }, () => work(queue)));
  options.signal.throwIfAborted();
  await work(cases.filter((one) => !isolated.includes(one)));
}
