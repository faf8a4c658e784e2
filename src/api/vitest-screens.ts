/** Screen snapshots. Each is a file, which the session compares and vitest writes. */

import { existsSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { type MatcherState, Snapshots } from "vitest";
import { badInput } from "../base/errors.ts";
import { readText } from "../files/read.ts";
import type { Session } from "./index.ts";
import { fileName, nextName } from "./vitest-artifacts.ts";
import { checkSession, type MatcherOptions, matcherResult, patternOf, testOf, timeoutOf } from "./vitest-matchers.ts";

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
  const { masks, ignoreStyle, ignoreCursor, settleMs } = options;
  const matching = session.matchScreen({
    name: relative(".", path),
    stored: existsSync(path) ? readText(path) : undefined,
    update: this.snapshotState.snapshotUpdateState,
    howToUpdate: "run vitest with -u",
    masks: masks?.map(patternOf),
    ignoreStyle,
    ignoreCursor,
    settleMs,
    not: this.isNot,
    timeoutMs: timeoutOf(this, session, options),
  });
  const result = await matcherResult(this, session, matching);
  // vitest writes the file, and counts it in its summary as written, updated, matched or failed.
  const text = await matching.catch((error) => error.details.actual);
  if (!this.isNot && text !== undefined) await Snapshots.toMatchFileSnapshot.call(this, text, path);
  return result;
}

export function toShowScreen(this: MatcherState, session: Session, block: string, options: MatcherOptions = {}) {
  checkSession(session);
  const timeoutMs = timeoutOf(this, session, options);
  const request = { name: "the block", stored: block, howToUpdate: "change the block", not: this.isNot, timeoutMs };
  return matcherResult(this, session, session.matchScreen(request));
}
