/**
 * The one rule for which files an output may replace. Every command and library call that writes to a path that a
 * user gave goes through it. docs/reference/conventions.md states it for users.
 */

import { badInput, type TrecError } from "../base/errors.ts";
import { beforeReplacing } from "../files/write.ts";
import { fileIdentity, type InputFile, statOutput } from "./identity.ts";
import { type RecordingKind, recordingObjection } from "./recordings.ts";

/** A reason to keep a file. */
export interface Objection {
  /** Completes a sentence that starts with the file's name. */
  reason: string;
  /** What to do about it, other than forcing. By default, to choose another name. */
  remedy?: string;
  /** The error code. By default, `file_exists`. */
  code?: string;
}

export interface Output {
  path: string;
  /** The kind of recording that is written, if the output is a recording. */
  recording?: RecordingKind;
  /** Another reason to keep the file at `path`. It is called only for a regular file that is not empty. */
  objection?(): Objection | undefined;
}

export interface FileUse {
  outputs: readonly Output[];
  inputs?: readonly (InputFile | undefined)[];
  /** Paths that are only guessed to be inputs. Unlike `inputs`, they can be replaced with `force`. */
  likelyInputs?: readonly string[];
  force?: boolean;
  /** The spelling of `force` in the hint, such as `--force`. */
  forceName?: string;
}

const isAmong = (path: string, files: readonly (InputFile | undefined)[] = []) => {
  const identity = fileIdentity(path);
  return identity !== undefined && files.some((file) => file !== undefined && fileIdentity(file) === identity);
};

function objectionTo({ path, recording, objection }: Output, { likelyInputs }: FileUse): Objection | undefined {
  const stats = statOutput(path);
  // A device, a pipe and an empty file hold nothing that could be lost.
  if (!stats?.isFile() || stats.size === 0n) return undefined;
  if (isAmong(path, likelyInputs)) return { reason: "is named in the program's arguments" };
  try {
    const reason = recordingObjection(path, recording);
    return reason ? { reason } : objection?.();
  } catch {
    return { reason: "cannot be read to see what it is" };
  }
}

function refusal(output: Output, use: FileUse): TrecError | undefined {
  const { path } = output;
  if (isAmong(path, use.inputs)) {
    const message = `${path} is an input, and an output would replace it.`;
    return badInput("out_is_input", message, "Give the output another name.", { path });
  }
  const objection = use.force ? undefined : objectionTo(output, use);
  if (!objection) return undefined;
  const { reason, remedy = "Choose another name", code = "file_exists" } = objection;
  const hint = `${remedy}, or replace it with ${use.forceName ?? 'the "force" option'}.`;
  return badInput(code, `${path} ${reason}, so it is not replaced.`, hint, { path });
}

/** Throws if an output would replace a file that must be kept, or if two outputs are one file. Changes nothing. */
export function checkOutputs(use: FileUse, outputs = use.outputs): void {
  const refusals = outputs.flatMap((output) => refusal(output, use) ?? []);
  // Report a replaced input first, so that the hint does not suggest `force` when that would not be enough.
  if (refusals.length > 0) throw refusals.find(({ code }) => code === "out_is_input") ?? refusals[0];
  const seen = new Set<string>();
  for (const { path } of outputs) {
    const identity = fileIdentity(path);
    if (identity === undefined) continue;
    if (seen.has(identity)) throw badInput("usage", `Two outputs would both write ${path}.`, "Give each its own name.");
    seen.add(identity);
  }
}

/** A value that changes when the file is created, modified or replaced. */
function versionOf(path: string): string {
  const stats = statOutput(path);
  return `${stats?.ino}:${stats?.size}:${stats?.ctimeNs}`;
}

/** Checks the outputs and runs `work`. A file that appears or changes meanwhile is checked again before it is replaced. */
export async function withOutputs<T>(use: FileUse, work: () => T | Promise<T>): Promise<T> {
  const versions = new Map(use.outputs.map(({ path }) => [path, versionOf(path)]));
  checkOutputs(use);
  const stopChecking = beforeReplacing((paths) => {
    const changed = use.outputs.filter(({ path }) => paths.includes(path) && versions.get(path) !== versionOf(path));
    checkOutputs(use, changed);
  });
  try {
    return await work();
  } finally {
    stopChecking();
  }
}
