/**
 * How a command is declared. Parsing, help, completions and the reference all derive from the declaration.
 * Each file in commands/ is named after its command, and default-exports one `defineCommand`.
 */

export const GROUPS = ["Capture", "Named sessions", "Recordings", "Agent traces", "Sharing", "Set-up"] as const;

/** Every flag and argument that can name a file or a folder says what the command does with it. A test checks that. */
interface PathUse {
  /**
   * - `input`: it is read, and no output may replace it.
   * - `output`: it is written. The command must be declared with `defineWritingCommand`.
   * - `state`: settings or data that are edited in place, by code that checks what it finds there.
   */
  path?: "input" | "output" | "state";
  /** Under `--ssh` the path is on the other machine, so it is checked there and not here. */
  remote?: true;
}

interface FlagBase extends PathUse {
  help: string;
  /** The letter of the short form, such as o for -o. */
  short?: string;
  required?: true;
  /** The value may also be given alone, as the first argument. */
  positional?: true;
}

/** `value` is the placeholder that help shows, such as FILE. */
export type Flag = FlagBase &
  (
    | { type: "boolean" }
    | { type: "string"; value: string; default?: string }
    /** With `bare`, the value may be left out, and is then that. */
    | { type: "choice"; choices: readonly string[]; default?: string; bare?: string }
    | { type: "integer" | "number"; value?: string; min: number; max?: number; default?: number }
    /** May be repeated. When `variadic`, it also takes the bare words that follow it. */
    | { type: "list"; value: string; variadic?: true }
  );

/** Keyed in camel case: `settleMs` is `--settle-ms`. */
export type Flags = Record<string, Flag>;

export interface Argument extends PathUse {
  help: string;
  optional?: true;
  /** Takes all remaining words. */
  variadic?: true;
  choices?: readonly string[];
}

/** In command-line order. Help shows each key in capitals. */
export type Arguments = Record<string, Argument>;

type Scalar<F> = F extends { choices: readonly (infer C)[] }
  ? C
  : F extends { type: "integer" | "number" }
    ? number
    : string;

export type FlagValues<F extends Flags> = {
  -readonly [K in keyof F]: F[K] extends { type: "boolean" }
    ? boolean
    : F[K] extends { type: "list" }
      ? string[]
      : F[K] extends { default: unknown } | { required: true }
        ? Scalar<F[K]>
        : Scalar<F[K]> | undefined;
};

type ArgumentValues<A extends Arguments> = {
  -readonly [K in keyof A]: A[K] extends { variadic: true }
    ? string[]
    : A[K] extends { optional: true }
      ? Scalar<A[K]> | undefined
      : Scalar<A[K]>;
};

export interface Declaration<F extends Flags = Flags, A extends Arguments = Arguments> {
  group: (typeof GROUPS)[number];
  /** One line, with no full stop. */
  summary: string;
  /** Paragraphs for `--help`. */
  description?: string;
  args?: A;
  flags?: F;
  /** Whether the words after `--` are a program to run, given to `run` as `program`. Otherwise `--` ends the options. */
  program?: "required" | "optional";
  examples: readonly [string, ...string[]];
}

export interface Context {
  /** Whether `--json` was given. */
  readonly json: boolean;
  /** Prints the command's result on stdout: `value` under `--json`, else `text` with control characters escaped. */
  result(value: unknown, text: string): void;
  /** Prints a message on stderr, with control characters escaped. */
  notice(message: string): void;
  /**
   * Takes over SIGINT and the other fatal signals, which then abort the returned signal so that `run` can clean up.
   * If `run` then throws, trec ends quietly with 128 + the signal's number.
   */
  interruption(): AbortSignal;
}

export interface Command<F extends Flags = Flags, A extends Arguments = Arguments> extends Declaration<F, A> {
  /** Sets `process.exitCode` to end with another status than 0. */
  run(input: FlagValues<F> & ArgumentValues<A> & { program: string[] }, context: Context): void | Promise<void>;
  /** Called with any error, bad usage included. If it returns true, trec prints nothing and exits with 0. */
  absorb?(error: unknown, context: Context): boolean | Promise<boolean>;
}

export type None = Record<never, never>;

export function defineCommand<const F extends Flags = None, const A extends Arguments = None>(
  command: Command<F, A>,
): Command<F, A> {
  return command;
}

const COMMON_FLAGS = {
  json: { type: "boolean", help: "Print one JSON value, errors included" },
  help: { type: "boolean", short: "h", help: "Show this help" },
} as const satisfies Flags;

/** A declaration's flags and the common ones, by their names on the command line. */
export function flagsByName(declaration: Declaration): Map<string, Flag & { key: string }> {
  const flags: Flags = { ...declaration.flags, ...COMMON_FLAGS };
  return new Map(Object.entries(flags).map(([key, flag]) => [kebabCase(key), { ...flag, key }]));
}

export function kebabCase(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

export function argumentLabel(key: string): string {
  return kebabCase(key).replaceAll("-", "_").toUpperCase();
}
