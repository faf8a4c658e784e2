import { badInput } from "./errors.ts";

/** The longest sleep or timeout: the most that a timer can hold, a little under 25 days. */
export const MAX_DELAY_MS = 2 ** 31 - 1;

/** Returns `value`, or throws a usage error that names it. */
export function inRange(name: string, value: number, min: number, max: number): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  throw badInput("usage", `${name} must be a whole number from ${min} to ${max}, not ${value}.`, "Choose another.");
}
