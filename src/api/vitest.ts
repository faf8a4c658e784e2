/** `trec/vitest`. Importing it adds the matchers to `expect`. */

import { expect } from "vitest";
import type { Position } from "../screen/frame.ts";
import type { StyleQuery } from "../session/expect/style.ts";
import { type CursorQuery, type MatcherOptions, matchers, type TextMatcherOptions } from "./vitest-matchers.ts";
import { type ScreenOptions, toMatchScreen, toShowScreen } from "./vitest-screens.ts";

export { type Region, type Session, TrecError } from "./index.ts";
export { launch, type TestLaunchOptions } from "./vitest-sessions.ts";
export type { CursorQuery, MatcherOptions, ScreenOptions, StyleQuery, TextMatcherOptions };

/** Each matcher takes a session or a region, and checks after each output until it passes, the program ends or the time is up. */
export interface SessionMatchers {
  /** The text is on the screen. It may wrap over rows. */
  toShowText(text: string | RegExp, options?: TextMatcherOptions): Promise<void>;
  /** A cell, or every character of some match of the text, has this style. With `.not` the text must still show. */
  toHaveStyle(where: string | RegExp | Position, style: StyleQuery, options?: TextMatcherOptions): Promise<void>;
  toHaveCursor(cursor: CursorQuery, options?: MatcherOptions): Promise<void>;
  /** The program ends with this status as a shell gives it, or by this signal. With `.not` it must still end. */
  toExitWith(status: number | `SIG${string}`, options?: MatcherOptions): Promise<void>;
  /** The screen matches this block, which is written as in a tape. */
  toShowScreen(block: string, options?: MatcherOptions): Promise<void>;
  /** The screen is the one stored under `__screens__`. `vitest -u` updates it. */
  toMatchScreen(options?: ScreenOptions): Promise<void>;
  toMatchScreen(name: string, options?: ScreenOptions): Promise<void>;
}

declare module "vitest" {
  // biome-ignore lint/suspicious/noExplicitAny: declarations merge only if their type parameters are identical.
  interface Matchers<T = any> extends SessionMatchers {}
}

expect.extend({ ...matchers, toMatchScreen, toShowScreen });
