/** Tells a time that a run produced from one that is data, as in a timetable. */

const MINUTE_MS = 60_000;
/** A clock may have no more than 12 hours, and every time zone is a number of quarter hours from UTC. */
const HALF_DAY_MS = 720 * MINUTE_MS;
const QUARTER_HOUR_MS = 15 * MINUTE_MS;
const SLACK_MS = 10_000;

/**
 * Whether a stopwatch or a clock could have shown `text`, such as `9:41` or `09:41:07`, in a run.
 * `local` is this process's time zone, or UTC. With a start of NaN, any time could be the clock's.
 */
export function couldShow(text: string, startMs: number, durationMs: number, zone: "local" | "any"): boolean {
  const [first = 0, second = 0, third] = text.split(":").map((part) => Number.parseInt(part, 10));
  const countedMs = (first * 60 + second) * 1000;
  const shownMs = countedMs * 60 + (third ?? 0) * 1000;
  if (Number.isNaN(startMs) || (third === undefined ? countedMs : shownMs) < durationMs + MINUTE_MS) return true;

  const earlyMs = SLACK_MS + (third === undefined ? MINUTE_MS : 0);
  const fits = (offsetMs: number, periodMs: number) => {
    const sinceMs = (shownMs + offsetMs - startMs + earlyMs) % periodMs;
    return (sinceMs + periodMs) % periodMs <= earlyMs + durationMs + SLACK_MS;
  };
  if (zone === "any") return fits(0, QUARTER_HOUR_MS);
  return fits(0, HALF_DAY_MS) || fits(new Date(startMs).getTimezoneOffset() * MINUTE_MS, HALF_DAY_MS);
}
