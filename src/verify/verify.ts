/** The top of `trec verify`: runs tapes and recordings, and rewrites them if asked. */

import { badInput } from "../base/errors.ts";
import { inParallel } from "../base/parallel.ts";
import { DraftFile } from "../files/write.ts";
import { type Analysis, analyzeAsync } from "../plan/infer/checkpoints.ts";
import type { Recording } from "../recording/events.ts";
import type { Tape } from "../tape/language/tape.ts";
import { fixtureOf, inCopyOf } from "../tape/run/fixture.ts";
import { notRun, type Outcome } from "./outcome.ts";
import { confirmDivergence } from "./questions.ts";
import { type RunOptions, type RunResult, rerun } from "./rerun.ts";
import { type RunFolder, runFolderOf } from "./run-folder.ts";
import { nameStep } from "./step-names.ts";
import { verifyTape } from "./tape/verify-tape.ts";

interface VerifyOptions extends Omit<RunOptions, "secrets" | "recordTo" | "cwd" | "confirm"> {
  /** Where those with no fixture run, in place of their own folders. */
  cwd?: string;
  update: boolean;
}

export type Case = { secrets: Record<string, string> } & ({ recording: Recording } | { tape: Tape });
type RecordingCase = Extract<Case, { recording: Recording }>;

const pathOf = (one: Case) => ("tape" in one ? one.tape : one.recording).path;

async function run(
  one: RecordingCase,
  analysis: Analysis,
  folder: RunFolder,
  options: VerifyOptions,
): Promise<RunResult> {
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
    hasMonitor && "A screen refreshes itself, so its figures and the rows of its tables may differ.",
    unset.length > 0 && `The recorded program was given ${unset.join(", ")}, not set here. Use --env.`,
  ].filter((note) => note !== false);
}

async function verifyRecording(one: RecordingCase, options: VerifyOptions): Promise<Omit<Outcome, "durationMs">> {
  const folder = runFolderOf(one.recording, options);
  const analysis = await analyzeAsync(one.recording, options.signal);
  const { checks, excuses, notes, mismatch, obstacle } = await run(one, analysis, folder, options);
  const shown = obstacle ?? mismatch;
  const name = shown && nameStep(analysis.checkpoints({ isCompared: true }), shown.at);
  return {
    file: one.recording.path,
    status: !shown ? "passed" : options.update && !obstacle ? "updated" : "failed",
    checks,
    recordedMs: Math.round(analysis.durationMs),
    notes: [...notesOn(analysis, folder, options), ...notes],
    excuses,
    fixture: folder.fixture,
    lastScreen: analysis.lastScreen,
    failure: name && { code: shown.code, message: shown.message, diff: shown.diff, ...name },
  };
}

async function verifyOne(one: Case, options: VerifyOptions): Promise<Outcome> {
  const startedAt = performance.now();
  try {
    const outcome = await ("tape" in one
      ? verifyTape(one.tape, { ...options, secrets: one.secrets })
      : verifyRecording(one, options));
    return { ...outcome, durationMs: Math.round(performance.now() - startedAt) };
  } catch (error) {
    options.signal.throwIfAborted();
    return notRun(pathOf(one), error);
  }
}

/** Those with a fixture run `jobs` at a time. The others may share a folder, so they follow one by one. */
export async function verifyAll(
  cases: readonly Case[],
  options: VerifyOptions,
  jobs: number,
  onOutcome: (outcome: Outcome) => void,
): Promise<void> {
  const isolated = cases.filter((one) => fixtureOf(pathOf(one)));
  const work = async (one: Case) => onOutcome(await verifyOne(one, options));
  await inParallel(isolated, jobs, work);
  await inParallel(
    cases.filter((one) => !isolated.includes(one)),
    1,
    work,
  );
}
