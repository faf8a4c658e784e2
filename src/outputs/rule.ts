/**
 * The one rule for which files an output may replace. Every command and library call that writes to a path that a
 * user gave goes through it. docs/reference/conventions.md states it for users.
 */

import { type BigIntStats, fstatSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { badInput, type TrecError } from "../base/errors.ts";
import { orUndefined } from "../base/or-undefined.ts";
import { beforeReplacing } from "../files/write.ts";
import { type RecordingKind, recordingObjection } from "./recordings.ts";

/** A reason to keep a file. */
interface Objection {
  /** Completes a sentence that starts with the file's name. */
  reason: string;
  /** What to do about it, other than forcing. By default, to choose another name. */
  remedy?: string;
  /** The error code. By default, `file_exists`. */
  code?: string;
}

export interface Output {
  path: string;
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

/** A path, or an open descriptor such as stdin. */
type InputFile = string | number;

/** Undefined for any error. A later write to the path reports the cause. */
export function statOutput(file: InputFile): BigIntStats | undefined {
  return orUndefined(() =>
    typeof file === "number"
      ? fstatSync(file, { bigint: true })
      : statSync(file, { bigint: true, throwIfNoEntry: false }),
  );
}

/**
 * A key that is equal for all paths of one file, links included. A missing file's key is its folder's key and its name.
 * Undefined for a device or a pipe, which inputs and outputs may share.
 */
function fileIdentity(file: InputFile): string | undefined {
  const stats = statOutput(file);
  if (stats) return stats.isFile() || stats.isDirectory() ? `${stats.dev}:${stats.ino}` : undefined;
  if (typeof file === "number" || dirname(file) === file) return undefined;
  const folder = fileIdentity(dirname(file));
  return basename(file) === "." ? folder : `${folder}/${basename(file)}`;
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
