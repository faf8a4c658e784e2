/** Flags, and parts of flags, that several commands share. */

import { MAX_DELAY_MS } from "../base/ranges.ts";
import type { Flags } from "./command.ts";

export const INPUT_FILE = { type: "string", value: "FILE", path: "input" } as const;
export const OUTPUT_FILE = { type: "string", value: "FILE", path: "output" } as const;
export const DURATION = { type: "integer", value: "MS", min: 0, max: MAX_DELAY_MS } as const;

export const RECORDING_ARGUMENT = { path: "input", help: "A .trec file or an asciicast" } as const;
export const RECORDING_FLAG = {
  ...INPUT_FILE,
  short: "f",
  required: true,
  positional: true,
  help: `${RECORDING_ARGUMENT.help}, with or without -f`,
} as const;

/** For the commands that play a recording. */
export const PACE_FLAGS = {
  speed: { type: "number", value: "X", min: 0.01, max: 1_000_000, default: 1, help: "Play this many times as fast" },
  idleLimitMs: { type: "integer", min: 0, help: "Shorten longer pauses to this" },
} as const satisfies Flags;
