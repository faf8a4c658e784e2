import type { Step } from "../../input/steps.ts";

/** Enter, or the line feed that ends a line of piped input. */
export const endsLine = (step: Step | undefined) =>
  step?.kind === "key" && (step.key === "enter" || (step.ctrl === true && step.key === "j"));
