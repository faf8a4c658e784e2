/** A tape once it is read: its settings, and the commands that it performs in order. */

import type { Block } from "../../block/block.ts";
import type { Step } from "../../input/steps.ts";
import type { Output } from "../../outputs/rule.ts";
import type { TapeSettings } from "./settings.ts";

export interface TapeFile {
  path: string;
  /** Without their line ends. */
  lines: string[];
}

/** Where a command is written. `line` and `column` count from 0. */
export interface CommandPlace {
  file: TapeFile;
  line: number;
  column: number;
}

/** Where a `Screen` command's block is written: the text after the command's name, and the lines up to `endLine`. */
export interface BlockPlace {
  headStart: number;
  headEnd: number;
  endLine: number;
}

/** `delayMs` follows each key. A `timeoutMs` or a `delayMs` is the command's own, or else that of the last `Set`. */
export type TapeAction =
  | { kind: "type"; text: string; delayMs: number }
  | { kind: "step"; step: Step; count: number; delayMs: number }
  /** Moves the view through the scrollback, up if `rows` is negative. The program is not told. */
  | { kind: "scroll-view"; rows: number; delayMs: number }
  | { kind: "sleep" | "pause"; ms: number }
  | { kind: "wait"; scope: "line" | "screen"; pattern: RegExp; timeoutMs: number }
  | { kind: "expect"; pattern: string | RegExp; isGone: boolean; timeoutMs: number }
  /** A `Screen` that has no block yet gets one from an update. */
  | { kind: "screen"; block?: Block; blockPlace: BlockPlace; timeoutMs: number }
  | { kind: "exit"; status: number; timeoutMs: number }
  | { kind: "hide" | "show" }
  | { kind: "screenshot"; path: string };

/** `source` is the command as it is written, without its block. */
export type TapeCommand = TapeAction & { place: CommandPlace; source: string };
export type ScreenCommand = Extract<TapeCommand, { kind: "screen" }>;

export interface Tape {
  path: string;
  /** The tape's own file, and those that it takes in with `Source`. */
  files: TapeFile[];
  settings: TapeSettings;
  outputs: string[];
  required: string[];
  env: Record<string, string>;
  setups: { line: string; place: CommandPlace }[];
  /** The command line that runs in place of the shell. */
  start?: string;
  commands: TapeCommand[];
  /** How many screens a `.txt` output gets for the set-up commands before the command at an index, or at the end. */
  setUpScreens: Map<number, number>;
  notices: string[];
}

export const isTapePath = (path: string) => /\.tape$/i.test(path);

/** A tape may have been edited by hand, so no output replaces one unasked. */
export const tapeOutput = (path: string): Output => ({
  path,
  objection: () => ({ reason: "is a tape, and may be a person's work" }),
});

/** Such as `login.tape:12`. */
export const placeText = ({ file, line }: CommandPlace) => `${file.path}:${line + 1}`;

export const isExpectation = ({ kind }: TapeCommand) => kind === "screen" || kind === "expect" || kind === "exit";

export const isInput = (command: TapeCommand) =>
  command.kind === "type" || (command.kind === "step" && command.step.kind !== "mark");

/** The names of the environment variables that hold the tape's secrets. */
export function secretNames({ commands }: Tape): string[] {
  const steps = commands.flatMap((command) => (command.kind === "step" ? [command.step] : []));
  return [...new Set(steps.flatMap((step) => (step.kind === "secret" ? [step.name] : [])))];
}
