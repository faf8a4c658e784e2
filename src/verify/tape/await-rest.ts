/** For an update: waits for the screen that a `Screen` command should get, when its old block may no longer fit. */

import { alignLines, isPair, type LineGroup } from "../../block/align.ts";
import type { Block, LinePattern } from "../../block/block.ts";
import { asCompared } from "../../block/match.ts";
import { comparedLines } from "../../block/regions.ts";
import type { ScreenLines } from "../../block/screen-lines.ts";
import type { TextLine } from "../../block/text-line.ts";
import { resembles } from "../../block/tokens.ts";
import { activityOf } from "../../pty/activity.ts";
import { sameScreen } from "../../screen/compare.ts";
import { isWorking, patiently } from "../../session/waits/patience.ts";
import type { Recheck } from "../../session/waits/watcher.ts";
import { DEFAULT_SETTINGS } from "../../tape/language/settings.ts";
import type { TapeRun } from "../../tape/run/tape-run.ts";

const LOOK_EVERY_MS = 40;
/** A screen that is like the old block is complete once it has been unchanged for this long. */
const REST_MS = 1000;
/** The same for a screen that is unlike it, or if there are signs that more is to come. */
const LONG_REST_MS = 3000;
/** Of a screen that never rests, what it showed in this last stretch is kept. */
const SAMPLE_MS = 1500;
const MAX_SAMPLES = 12;
/** A full screen is like a block if this share of its rows is. */
const LIKE_SHARE = 0.6;

const isAlike = (group: LineGroup) =>
  group.isSame || (isPair(group) && resembles(group.expected[0] as LinePattern, group.actual[0] as TextLine));

/** Whether the screen could be the block's after a change to the program, and not one on the way to it. */
function isLike(block: Block, screen: ScreenLines, run: TapeRun): boolean {
  const groups = alignLines(comparedLines(block), asCompared(block, screen), run.facts);
  if (!screen.isAlternate) return groups.slice(-1).every(isAlike);
  const inked = groups.filter(({ isSame, actual }) => !isSame || actual.some(({ text }) => text.trim() !== ""));
  return inked.filter(isAlike).length >= LIKE_SHARE * inked.length;
}

/** Gives the screen, or several if it keeps changing. The first is the last that showed. */
export async function awaitRest(run: TapeRun, block: Block | undefined, timeoutMs: number, mayPass: boolean) {
  const { program, screens } = run;
  const hasMatched = block && run.matchCheck(block, mayPass);
  // A tape allows more time where its program is slow.
  const slowMs = timeoutMs > DEFAULT_SETTINGS.WaitTimeout ? timeoutMs / 4 : 0;
  let recent: { screen: ScreenLines; timeMs: number }[] = [];
  let [lookedAt, likeSince] = [0, Infinity];

  function look(now: number): void {
    const screen = screens.read();
    const last = recent[0]?.screen;
    if (last && last.lines.length === screen.lines.length && sameScreen(last.frame, screen.frame)) return;
    likeSince = !block || isLike(block, screen, run) ? Math.min(likeSince, now) : Infinity;
    recent = [{ screen, timeMs: now }, ...recent.filter(({ timeMs }) => now - timeMs < SAMPLE_MS)];
  }

  const check = (recheckIn: Recheck) => {
    if (hasMatched?.(recheckIn) || program.exit) return "rests";
    const now = performance.now();
    recheckIn(LOOK_EVERY_MS);
    if (now - lookedAt < LOOK_EVERY_MS) return undefined;
    look(now);
    lookedAt = performance.now();
    const restMs = now - (recent[0]?.timeMs ?? now);
    const activity = activityOf(program.pty.pid);
    const isIdle = !isWorking(program, activity);
    if (isIdle && restMs > 0 && run.isAtPrompt && !program.pty.hasChildren) return "rests";
    const mayGoOn =
      !block ||
      likeSince > now ||
      activity === "timed" ||
      sameScreen(program.frameBeforeInput, program.terminal.frame());
    const mayRest = likeSince <= now || program.pty.hasWaitingReader !== false;
    if (isIdle && mayRest && restMs >= Math.max(slowMs, mayGoOn ? LONG_REST_MS : REST_MS)) return "rests";
    const isMoving = restMs < REST_MS && recent.length > 1;
    return isMoving && now - likeSince >= Math.max(slowMs, LONG_REST_MS + SAMPLE_MS) ? "moves" : undefined;
  };
  const state = await patiently(program, check, timeoutMs, run.signal);
  const screen = screens.read();
  const stride = Math.ceil(recent.length / MAX_SAMPLES);
  const earlier = state === "moves" ? recent.filter((_, at) => at % stride === 0).map((one) => one.screen) : [];
  run.acceptScreen();
  return [screen, ...earlier];
}
