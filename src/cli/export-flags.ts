import type { Flags, FlagValues } from "./command.ts";
import { DURATION, OUTPUT_FILE, PACE_FLAGS } from "./common-flags.ts";
import { PICTURE_FLAGS } from "./picture-flags.ts";

export const DEFAULT_FPS = 30;

export const EXPORT_FLAGS = {
  out: { ...OUTPUT_FILE, short: "o", help: "The file to write. Its extension picks the format" },
  frames: { type: "string", value: "DIR", path: "output", help: "Write numbered PNGs, and their times in frames.json" },
  at: { type: "string", value: "TIME|MARKER", help: "The moment of a still, such as 1.5s, 250ms or 1:30" },
  from: { type: "string", value: "TIME|MARKER", help: "Start here" },
  to: { type: "string", value: "TIME|MARKER", help: "End here" },
  ...PACE_FLAGS,
  fps: {
    type: "integer",
    min: 1,
    max: 120,
    help: `The most frames a second, else ${DEFAULT_FPS}. Given, it is the constant rate of a video or of --frames`,
  },
  holdMs: { ...DURATION, max: 3_600_000, default: 1000, help: "Show the last frame for at least this long" },
  showKeys: { type: "boolean", help: "Show keys and clicks under the screen, but no typed text" },
  window: { type: "boolean", help: "Put a title bar over the screen" },
  title: { type: "string", value: "TEXT", help: "The text of the title bar, which this turns on, or the page's title" },
  ...PICTURE_FLAGS,
  castVersion: { type: "choice", choices: ["2", "3"], default: "2", help: "Version 3 needs asciinema 3 or later" },
} as const satisfies Flags;

export type ExportFlags = FlagValues<typeof EXPORT_FLAGS>;
