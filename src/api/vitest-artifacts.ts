/** Names a test's files, and saves a session's screen when it fails. */

import { createHash } from "node:crypto";
import { relative, resolve } from "node:path";
import type { RunnerTask, RunnerTestCase } from "vitest";
import type { Session } from "./session.ts";

/** A name that is safe on every file system. If more than spaces had to change, a hash keeps names distinct. */
export function fileName(name: string): string {
  const safe = name.replace(/[^\p{L}\p{N}_]+/gu, "-").replace(/^-|-$/g, "");
  if (safe !== "" && safe === name.replaceAll(" ", "-") && Buffer.byteLength(safe) <= 120) return safe;
  return `${[...safe].slice(0, 50).join("")}-${createHash("sha256").update(name).digest("hex").slice(0, 6)}`;
}

function titles(task: RunnerTask): string[] {
  return [...(task.suite ? titles(task.suite) : []), fileName(task.name)];
}

const counts = new WeakMap<RunnerTask, Map<string, number>>();

/**
 * The test's name, with `.2`, `.3` and so on added on later calls. Each purpose, retry and repeat has its own count.
 */
export function nextName(test: Readonly<RunnerTestCase>, purpose: string): string {
  const own = counts.get(test) ?? new Map<string, number>();
  const key = [purpose, test.result?.retryCount, test.result?.repeatCount].join();
  const count = (own.get(key) ?? 0) + 1;
  counts.set(test, own.set(key, count));
  return [...titles(test), ...(count > 1 ? [count] : [])].join(".");
}

const saved = new WeakSet<Session>();

export const wasSaved = (session: Session) => saved.has(session);

/** Saves the screen, and returns a sentence that says where. It never throws, which would hide the test's failure. */
export async function saveArtifacts(session: Session, test: Readonly<RunnerTestCase> | undefined): Promise<string> {
  const names = test ? [test.file.name.replaceAll("../", ""), nextName(test, "artifacts")] : ["session"];
  const stem = resolve(process.env.TREC_ARTIFACTS_DIR || "trec-artifacts", ...names, "screen");
  saved.add(session);
  try {
    await (await session.snapshot({ deadlineMs: 0 })).save(stem);
    const near = relative(".", stem);
    return `The screen is saved as ${near.startsWith("..") ? stem : near}.{png,svg,json,txt,ansi}`;
  } catch (error) {
    return `The screen could not be saved. ${(error as Error).message}`;
  }
}
