import { KEY_NAMES } from "../input/keys.ts";

const STEPS = [...KEY_NAMES, "shift-tab", ...[..."abcdefghijklmnopqrstuvwxyz"].map((letter) => `ctrl-${letter}`)];

/** The keys that have a constant in the SDKs: `page-up` is `TREC_KEY_PAGE_UP` in C and `Key.PAGE_UP` in Python. */
export const KEY_CONSTANTS: ReadonlyMap<string, string> = new Map(
  STEPS.map((step) => [step, step.toUpperCase().replaceAll("-", "_")]),
);
