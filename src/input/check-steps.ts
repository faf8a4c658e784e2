/** Checks a whole list of steps, so that a mistake in the last is found before the first is sent. */

import { badInput } from "../base/errors.ts";
import type { Size } from "../screen/frame.ts";
import { formatStep, parseStep, type Step } from "./steps.ts";

const MAX_SECRET_LENGTH = 16 * 1024;

/** The values that the `secret:` steps need, from `source`. */
export function takeSecrets(
  steps: readonly Step[],
  source: Record<string, string | undefined>,
): Record<string, string> {
  const names = steps.flatMap((step) => (step.kind === "secret" ? [step.name] : []));
  return Object.fromEntries(
    names.map((name) => {
      const value = Object.hasOwn(source, name) ? source[name] : undefined;
      if (value === undefined) {
        // With `secret:$NAME` the shell puts the secret itself here, so the error must not print it.
        const mayBeValue = name !== name.toUpperCase() || Object.values(source).includes(name);
        const variable = mayBeValue ? "the variable that it names" : `the environment variable ${name}`;
        const hint = "Write secret:NAME with no $, and export NAME where the steps are sent from.";
        throw badInput("missing_secret", `A secret: step needs ${variable}, which is not set.`, hint);
      }
      if (value.length <= MAX_SECRET_LENGTH) return [name, value];
      throw badInput("bad_step", `${name} is longer than ${MAX_SECRET_LENGTH} characters.`, "Pass it in a file.");
    }),
  );
}

/** Parses the steps in the sending process, and collects the secrets that they need from its environment. */
export function withSecrets(steps: readonly string[], given: Record<string, string> = {}) {
  const parsed = steps.map(parseStep);
  const needsAny = parsed.some((step) => step.kind === "secret");
  return { steps: [...steps], secrets: needsAny ? takeSecrets(parsed, { ...process.env, ...given }) : {} };
}

/** Throws if a mouse position is off the screen, taking earlier resize steps into account. */
export function checkPositions(steps: readonly Step[], initial: Size): void {
  let { cols, rows } = initial;
  for (const step of steps) {
    if (step.kind === "resize") ({ cols, rows } = step);
    const positions = step.kind === "drag" ? [step.from, step.to] : "x" in step ? [step] : [];
    if (positions.some(({ x, y }) => x >= cols || y >= rows)) {
      const hint = `Positions are column,row from 0,0 to ${cols - 1},${rows - 1}.`;
      throw badInput("bad_step", `The step ${formatStep(step)} is outside the ${cols}x${rows} screen.`, hint);
    }
  }
}
