/** Screen snapshots. Each is a file, which vitest itself writes, compares and updates. */

import { existsSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { type MatcherState, Snapshots } from "vitest";
import { badInput } from "../base/errors.ts";
import { readText } from "../files/read.ts";
import type { Frame } from "../screen/frame.ts";
import { snapshotText } from "../screen/snapshot-text.ts";
import type { Session, View } from "./index.ts";
import { fileName, nextName, saveArtifacts } from "./vitest-artifacts.ts";
import { checkSession, expectEventually, type MatcherOptions, testOf, timeoutOf } from "./vitest-matchers.ts";
import { watch } from "./vitest-sessions.ts";

export interface ScreenOptions extends MatcherOptions {
  /** Patterns for text that differs from run to run, and is left out of the comparison. */
  masks?: readonly RegExp[];
  ignoreStyle?: boolean;
  ignoreCursor?: boolean;
  /** How long the program must be quiet before a new snapshot is taken. Default 250. */
  settleMs?: number;
}

export async function toMatchScreen(
  this: MatcherState,
  session: Session,
  nameOrOptions?: string | ScreenOptions,
  moreOptions?: ScreenOptions,
) {
  checkSession(session);
  const name = typeof nameOrOptions === "string" ? nameOrOptions : undefined;
  const options = (typeof nameOrOptions === "object" ? nameOrOptions : moreOptions) ?? {};
  const test = testOf(this, session);
  if (!test) throw badInput("usage", "toMatchScreen works only inside a test.", "Move it into one.");
  const { filepath } = test.file;
  const stem = name === undefined ? nextName(test, "screens") : fileName(name);
  const path = join(dirname(filepath), "__screens__", basename(filepath), `${stem}.txt`);
  const stored = existsSync(path) ? readText(path).replaceAll("\r\n", "\n") : undefined;
  const textOf = (frame: Frame) => snapshotText(frame, options);
  const holds = ({ frame }: View) => textOf(frame).trim() === stored?.trim();
  const shownPath = relative(".", path);

  if (this.isNot) {
    const hint = "With .not, name a snapshot that an earlier toMatchScreen has stored.";
    if (stored === undefined) throw badInput("usage", `There is no snapshot ${shownPath}.`, hint);
    return expectEventually(this, session, { subject: "the screen", wanted: `match ${shownPath}`, holds }, options);
  }

  const timeoutMs = timeoutOf(this, session, options);
  const isKept = stored !== undefined && this.snapshotState.snapshotUpdateState !== "all";
  const { frame } = isKept
    ? await watch(session, holds, timeoutMs)
    : await session.snapshot({ settleMs: options.settleMs, deadlineMs: timeoutMs });
  const result = await Snapshots.toMatchFileSnapshot.call(this, textOf(frame), path);
  if (result.pass) return result;
  const fault = stored === undefined ? `There is no snapshot ${shownPath}` : `The screen does not match ${shownPath}`;
  const saved = await saveArtifacts(session, test);
  return { ...result, message: () => `${fault}. If the screen is right, run vitest with -u.\n\n${saved}` };
}
