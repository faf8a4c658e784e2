import { constants } from "node:os";

/** How a program ended: with a code, or by a signal such as `SIGTERM`. */
export type ExitStatus = { code: number; signal: null } | { code: null; signal: string };

const SIGNALS: Record<string, number> = { ...constants.signals };

export function exitStatus(code: number, signal: number): ExitStatus {
  if (signal === 0) return { code, signal: null };
  return { code: null, signal: Object.keys(SIGNALS).find((name) => SIGNALS[name] === signal) ?? `SIG${signal}` };
}

/** The status as a shell gives it: the code, or 128 + the signal's number. */
export function shellStatus({ code, signal }: ExitStatus): number {
  return code ?? 128 + (SIGNALS[signal] ?? Number(signal.slice(3)));
}

/** Completes a sentence that starts with "The program". */
export function describeExit({ code, signal }: ExitStatus): string {
  return signal === null ? `exited with code ${code}` : `was ended by ${signal}`;
}
