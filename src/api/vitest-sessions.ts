/** Sessions that belong to a test. They close when it ends, and their screens and recordings are saved if it fails. */

import { type TestContext, TestRunner } from "vitest";
import { badInput } from "../base/errors.ts";
import { isObject } from "../base/json.ts";
import { type LaunchOptions, launch as launchAny, type Session } from "./index.ts";
import { Artifacts, removeArtifacts, type Test } from "./vitest-artifacts.ts";

export interface TestLaunchOptions extends LaunchOptions {
  /** The test's context. A concurrent test must give it, since nothing else says which test is calling. */
  context?: TestContext;
}

/** Saving a long recording on a busy machine can take longer than vitest allows a hook. */
const FINISH_TIMEOUT_MS = 120_000;

const owners = new WeakMap<Session, Test>();
const withRecordings = new WeakSet<Session>();
const attempts = new WeakMap<Test, Attempt>();
/** vitest keeps a test's errors, and its failed state, through later repeats. */
const reportedErrors = new WeakSet<object>();

/** One run of a test. A retry or a repeat is another. */
class Attempt {
  readonly launches: Promise<Session>[] = [];
  readonly #test: Test;
  /** Each session that the attempt has launched, or on which a matcher has failed. */
  readonly #sessions = new Map<Session, Artifacts>();

  static of(test: Test): Attempt {
    return attempts.get(test) ?? new Attempt(test);
  }

  private constructor(test: Test) {
    this.#test = test;
    attempts.set(test, this);
    test.context.onTestFinished(() => this.#finish(), FINISH_TIMEOUT_MS);
  }

  artifactsOf(session: Session): Artifacts {
    const artifacts = this.#sessions.get(session) ?? new Artifacts(this.#test);
    this.#sessions.set(session, artifacts);
    return artifacts;
  }

  async #finish(): Promise<void> {
    const { result, fails } = this.#test;
    const launches = await Promise.allSettled(this.launches);
    attempts.delete(this.#test);
    const error = result?.errors?.at(-1);
    if (result?.state !== "fail" || fails) removeArtifacts(this.#test);
    else if (error && !reportedErrors.has(error)) await this.#report(error);
    await Promise.all(launches.map((launch) => launch.status === "fulfilled" && launch.value.close()));
  }

  /** Saves the artifacts, and names them under the error. */
  async #report(error: { message: string; stack?: string }): Promise<void> {
    reportedErrors.add(error);
    const reports = Array.from(this.#sessions, async ([session, artifacts]) => {
      const screen = artifacts.screenCount === 0 ? `\n\n${await artifacts.saveScreen(session)}` : "";
      return screen + (withRecordings.has(session) ? `\n${await artifacts.saveRecording(session)}` : "");
    });
    const added = (await Promise.all(reports)).join("");
    // Some reporters print the message, and others the stack, which starts with it.
    const { message } = error;
    error.stack = error.stack?.replace(message, () => message + added);
    error.message += added;
  }
}

/** Saves the screen on which a matcher failed. The recording follows when the test ends. */
export function saveFailedScreen({ whole }: Session, test: Test | undefined): Promise<string> {
  return (test ? Attempt.of(test).artifactsOf(whole) : new Artifacts(undefined)).saveScreen(whole);
}

/** `launch` from `trec`, with the session closed when the test ends. Outside a test, close it yourself. */
export function launch(command: readonly string[], options?: TestLaunchOptions): Promise<Session>;
/** Starts the user's shell: `$SHELL`, else `/bin/sh`. */
export function launch(options?: TestLaunchOptions): Promise<Session>;
export async function launch(
  command: readonly string[] | TestLaunchOptions = {},
  { context, keepRecording = true, ...options }: TestLaunchOptions = {},
): Promise<Session> {
  if (isObject(command) && !("command" in command)) return launch([], { ...command, userShell: true });
  const test = context?.task ?? TestRunner.getCurrentTest();
  if (test?.concurrent && !context) {
    const hint = 'Write test.concurrent("name", async (context) => { await launch(command, { context }) }).';
    throw badInput("usage", "A concurrent test must give its context to launch.", hint);
  }
  const attempt = test && Attempt.of(test);
  const starting = launchAny(command as readonly string[], { ...options, keepRecording }).then((session) => {
    if (test) owners.set(session, test);
    if (keepRecording) withRecordings.add(session);
    // Folders are numbered in the order of the launches.
    attempt?.artifactsOf(session);
    return session;
  });
  attempt?.launches.push(starting);
  return starting;
}

export const ownerOf = (session: Session) => owners.get(session.whole);
