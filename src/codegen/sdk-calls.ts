/** What the C and Python libraries have in common: the names of their calls and of their key constants. */

import { KEY_NAMES } from "../input/keys.ts";
import { formatStep } from "../input/steps.ts";
import type { Statement } from "./script.ts";

const STEPS = [...KEY_NAMES, "shift-tab", ...[..."abcdefghijklmnopqrstuvwxyz"].map((letter) => `ctrl-${letter}`)];

/** The keys that have a constant in the SDKs: `page-up` is `TREC_KEY_PAGE_UP` in C and `Key.PAGE_UP` in Python. */
export const KEY_CONSTANTS: ReadonlyMap<string, string> = new Map(
  STEPS.map((step) => [step, step.toUpperCase().replaceAll("-", "_")]),
);

type Shared = Exclude<Statement, { kind: "blank" | "comment" | "bytes" | "scroll" | "wait" | "resize" }>;

/** The name and arguments of a step's call. `button` is the language's arguments for the step's mouse button. */
export function sdkCall(
  step: Shared,
  literal: (text: string) => string,
  keyPrefix: string,
  button: string[],
): [string, ...(string | number)[]] {
  switch (step.kind) {
    case "text":
      return ["send_text", literal(step.text)];
    case "paste":
    case "click-text":
      return [step.kind.replace("-", "_"), literal(step.text)];
    case "key": {
      const name = KEY_CONSTANTS.get(formatStep(step));
      return ["send_key", name ? keyPrefix + name : literal(formatStep(step))];
    }
    case "click":
      return ["click_at", step.x, step.y, ...button];
    case "mouse-down":
    case "mouse-up":
      return [step.kind.replace("-", "_"), step.x, step.y, ...button];
    case "move":
      return ["mouse_move", step.x, step.y];
    case "drag":
      return ["drag", step.from.x, step.from.y, step.to.x, step.to.y, ...button];
    case "sleep":
      return ["sleep_ms", step.ms];
    case "mark":
      return ["mark", literal(step.name)];
    case "secret":
      return ["send_secret", literal(step.name)];
  }
}
