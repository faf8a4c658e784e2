/** Sessions that belong to a test. They close when it ends, and their screens are saved if it fails. */

import { type RunnerTestCase, type TestContext, TestRunner } from "vitest";
import { badInput } from "../base/errors.ts";
import { type LaunchOptions, launch as launchAny, type Session, type View } from "./index.ts";
import { saveArtifacts, wasSaved } from "./vitest-artifacts.ts";

export interface TestLaunchOptions extends LaunchOptions {
  /** The test's context. A concurrent test must give it, since nothing else says which test is calling. */
  context?: TestContext;
}

const owners = new WeakMap<Session, RunnerTestCase>();

/** `launch` from `trec`, with the session closed when the test ends. Outside a test, close it yourself. */
export function launch(command: readonly string[], options?: TestLaunchOptions): Promise<Session>;
export function launch(options: TestLaunchOptions & { userShell: true }): Promise<Session>;
export async function launch(
  command: readonly string[] | TestLaunchOptions,
  { context, ...options }: TestLaunchOptions = {},
): Promise<Session> {
  if ((command as TestLaunchOptions | undefined)?.userShell) return launch([], command as TestLaunchOptions);
  const test = context?.task ?? TestRunner.getCurrentTest();
  if (test?.concurrent && !context) {
    const hint = 'Write test.concurrent("name", async (context) => { await launch(command, { context }) }).';
    throw badInput("usage", "A concurrent test must give its context to launch.", hint);
  }
  const starting = launchAny(command as readonly string[], options);
  test?.context.onTestFinished(async ({ task }) => {
    const session = await starting.catch(() => undefined);
    const error = task.result?.state === "fail" ? task.result.errors?.at(-1) : undefined;
    if (session && error && !wasSaved(session)) error.message += `\n\n${await saveArtifacts(session, task)}`;
    await session?.close();
  });
  const session = await starting;
  if (test) owners.set(session, test);
  return session;
}

export const ownerOf = (session: Session) => owners.get(session);

/** Waits until the check holds, the program ends or the time is up, and returns the screen at that moment. */
export async function watch(session: Session, check: (view: View) => boolean, timeoutMs: number) {
  let last: (View & { holds: boolean }) | undefined;
  for await (const view of session.screens({ timeoutMs })) {
    last = { ...view, holds: check(view) };
    if (last.holds) break;
  }
  return last as NonNullable<typeof last>;
}
