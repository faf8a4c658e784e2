/** Names a test's files, and saves a session's screen and recording when it fails. */

import { createHash } from "node:crypto";
import { rmdirSync, rmSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import type { RunnerTask, RunnerTestCase } from "vitest";
import { orUndefined } from "../base/or-undefined.ts";
import type { Session } from "./session.ts";

export type Test = Readonly<RunnerTestCase>;

/** A name that is safe on every file system. If more than spaces had to change, a hash keeps names distinct. */
export function fileName(name: string): string {
  const safe = name.replace(/[^\p{L}\p{N}_]+/gu, "-").replace(/^-|-$/g, "");
  if (safe !== "" && safe === name.replaceAll(" ", "-") && Buffer.byteLength(safe) <= 120) return safe;
  return `${[...safe].slice(0, 50).join("")}-${createHash("sha256").update(name).digest("hex").slice(0, 6)}`;
}

function titles(task: RunnerTask): string[] {
  return [...(task.suite ? titles(task.suite) : []), task.name];
}

const counts = new WeakMap<RunnerTask, Map<string, number>>();

/**
 * The test's name, with `.2`, `.3` and so on added on later calls. Each purpose, retry and repeat has its own count.
 */
export function nextName(test: Test, purpose: string): string {
  const own = counts.get(test) ?? new Map<string, number>();
  const key = [purpose, test.result?.retryCount, test.result?.repeatCount].join();
  const count = (own.get(key) ?? 0) + 1;
  counts.set(test, own.set(key, count));
  return [...titles(test).map(fileName), ...(count > 1 ? [count] : [])].join(".");
}

const artifactsRoot = () => resolve(process.env.TREC_ARTIFACTS_DIR || "trec-artifacts");

function nextFolder(test: Test): string {
  const { retryCount, repeatCount } = test.result ?? {};
  const attempt = (repeatCount ? `.repeat-${repeatCount}` : "") + (retryCount ? `.retry-${retryCount}` : "");
  return join(artifactsRoot(), test.file.name.replaceAll("../", ""), nextName(test, "artifacts") + attempt);
}

function shownPath(path: string): string {
  const near = relative(".", path);
  return near.startsWith("..") ? path : near;
}

/** The files that each test has saved, in this attempt and earlier ones. */
const savedFiles = new WeakMap<Test, string[]>();

/** For a test that passed in the end: on a retry, by catching a matcher's failure, or because it was meant to fail. */
export function removeArtifacts(test: Test): void {
  for (const path of savedFiles.get(test)?.splice(0) ?? []) {
    rmSync(path, { force: true });
    // Each of these fails, as it should, while the folder holds anything else.
    for (let folder = dirname(path); folder.startsWith(artifactsRoot()); folder = dirname(folder)) {
      orUndefined(() => rmdirSync(folder));
    }
  }
}

/**
 * The artifacts of one session in one attempt of a test. Each method returns a sentence that says where it saved. None
 * throws, which would hide the test's failure.
 */
export class Artifacts {
  screenCount = 0;
  readonly #test: Test | undefined;
  readonly #folder: string;

  constructor(test: Test | undefined) {
    this.#test = test;
    this.#folder = test ? nextFolder(test) : join(artifactsRoot(), "session");
  }

  async saveScreen(session: Session): Promise<string> {
    const stem = join(this.#folder, ++this.screenCount > 1 ? `screen-${this.screenCount}` : "screen");
    try {
      this.#note(await (await session.snapshot({ deadlineMs: 0 })).save(stem));
      return `The screen is saved as ${shownPath(stem)}.{png,svg,json,txt,ansi}`;
    } catch (error) {
      return `The screen could not be saved. ${(error as Error).message}`;
    }
  }

  async saveRecording(session: Session): Promise<string> {
    const title = this.#test && titles(this.#test).join(" > ");
    try {
      const files = await session.saveRecording(join(this.#folder, "recording"), { title });
      this.#note(files);
      return `To watch the test, open ${shownPath(files.html)}`;
    } catch (error) {
      return `The recording could not be saved. ${(error as Error).message}`;
    }
  }

  #note(files: object): void {
    if (this.#test) savedFiles.set(this.#test, [...(savedFiles.get(this.#test) ?? []), ...Object.values(files)]);
  }
}
