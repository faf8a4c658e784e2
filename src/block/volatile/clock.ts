/** Tells a time of day or an elapsed time, which differs in each run, from a time that is data, as in a timetable. */

const MINUTE_MS = 60_000;
/** A clock may show 12-hour time, and every time zone is a multiple of 15 minutes from UTC. */
const HALF_DAY_MS = 720 * MINUTE_MS;
const QUARTER_HOUR_MS = 15 * MINUTE_MS;
const SLACK_MS = 10_000;

/**
 * Whether a stopwatch or a clock could have shown `text`, such as `9:41` or `09:41:07`, during a run. `local` allows
 * this process's time zone and UTC. Always true if `startMs` is NaN, for unknown.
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
