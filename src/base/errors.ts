/** The one error type. Its `code` is the same through the socket, the driver, C and Python. */

/** 1: a check failed. 2: bad usage or a bad input file. 3: could not run. */
export type FailureExitCode = 1 | 2 | 3;

export interface ErrorDetails {
  /** The rows of the screen at the failure. The CLI prints them under the hint. */
  screen?: string[];
  [name: string]: unknown;
}

export interface ErrorJson {
  code: string;
  message: string;
  hint: string;
  details?: ErrorDetails;
}

export class TrecError extends Error {
  override readonly name = "TrecError";
  /** Stable and in snake case, such as `wait_timed_out`. */
  readonly code: string;
  /** What to try next. */
  readonly hint: string;
  readonly details: ErrorDetails | undefined;
  readonly exitCode: FailureExitCode;

  constructor(exitCode: FailureExitCode, { code, message, hint, details }: ErrorJson) {
    super(message);
    this.exitCode = exitCode;
    this.code = code;
    this.hint = hint;
    this.details = details;
    // Test runners print the stack, so the hint and the screen are put there too.
    this.stack = this.stack?.replace(message, () => this.report());
  }

  /** The message, the hint and the screen, as a person should read them. */
  report(): string {
    const screen = this.details?.screen;
    const rows = screen?.length === 0 ? ["The screen is blank."] : (screen ?? []).map((row) => `│ ${row}`.trimEnd());
    return [this.message, this.hint, ...rows].join("\n");
  }

  toJSON(): ErrorJson {
    return { code: this.code, message: this.message, hint: this.hint, ...(this.details && { details: this.details }) };
  }
}

const failure = (exitCode: FailureExitCode) => (code: string, message: string, hint: string, details?: ErrorDetails) =>
  new TrecError(exitCode, { code, message, hint, details });

/** A wait timed out, or screens differ. */
export const checkFailed = failure(1);
/** The caller's arguments or input file are wrong. */
export const badInput = failure(2);
/** The request is valid, but the program, session, disk or server failed or is missing. */
export const cannotRun = failure(3);

/** Wraps any other thrown value in a TrecError. */
export function toTrecError(error: unknown): TrecError {
  if (error instanceof TrecError) return error;
  if ((error as { syscall?: string } | undefined)?.syscall === "uv_cwd") {
    return cannotRun("bad_cwd", "The current folder no longer exists.", "Change to one that does.");
  }
  const message = error instanceof Error ? error.message : String(error);
  return cannotRun("internal", message, "This may be a fault in trec. Run again with TREC_DEBUG=1 to see where.");
}

/** The `ENOENT`-style code of a system error. */
export function errnoOf(error: unknown): string | undefined {
  return (error as { code?: string } | undefined)?.code;
}
