/** Makes steps that come from a recording safe to repeat, although the program's timing differs on each run. */

import { badInput } from "../../base/errors.ts";
import type { Step } from "../../input/steps.ts";
import { withShellHooks } from "../commands/shell-hooks.ts";
import { DEFAULTS } from "../contract.ts";
import type { HostedProgram, ProgramSettings } from "../program/hosted-program.ts";
import { recordedLaunch } from "../record/recorded-launch.ts";
import { asksForSecret, promptText } from "../secrets/secret-prompt.ts";
import { failure } from "../waits/failures.ts";

/** The least time that a program gets to ask for a secret. */
const PROMPT_TIMEOUT_MS = 30_000;
/** After input, the previous prompt may still look active for this long. */
const ANSWER_MS = 50;

/** Applies `clean` and the shell's hooks to the command and its environment, and hides the variables that hold secrets. */
export function settingsToRun(settings: ProgramSettings): ProgramSettings {
  const names = Object.keys(settings.prompts);
  const missing = names.filter((name) => process.env[name] === undefined);
  if (missing.length > 0) {
    const message = `The session needs a secret in ${missing.join(", ")}, which ${missing.length > 1 ? "are" : "is"} not set.`;
    throw badInput("missing_secret", message, "Set it to what should be typed at the prompt.");
  }
  const { cols, rows, clean } = settings;
  const header = { cols, rows, clean, command: [...settings.command], shell: false, envNames: [] };
  const { command, env } = clean ? recordedLaunch(header) : settings;
  const hidden = Object.fromEntries(names.map((name) => [name, null]));
  const launch = { command, env: { ...env, ...hidden, ...settings.env } };
  return { ...settings, ...(settings.plainShell ? launch : withShellHooks(launch)) };
}

/** Whether to skip a step, such as a release or Ctrl-D, because the program exited or turned the mouse off. */
export function isNeedless(step: Step, { exit, terminal }: HostedProgram): boolean {
  if (step.kind === "mouse-up" || step.kind === "move") return exit !== null || terminal.modes.mouseTracking === "none";
  return exit !== null && (step.kind === "resize" || (step.kind === "key" && step.ctrl && step.key === "d"));
}

/** Waits until the program asks for a secret. Typed any earlier, it would be shown, or run as a command. */
export async function awaitPrompt(program: HostedProgram, prompt: string, givenMs: number, signal?: AbortSignal) {
  const timeoutMs = Math.max(givenMs, PROMPT_TIMEOUT_MS);
  const { pty, terminal } = program;
  const isAsking = (recheckIn: (ms: number) => void) => {
    if (program.exit) return true;
    // No event tells of a change in the terminal's settings.
    recheckIn(10);
    const sinceInputMs = performance.now() - (program.lastInputAt ?? 0);
    if (pty.hasUnreadInput || sinceInputMs < ANSWER_MS) return undefined;
    const { echo, canonical } = pty.lineSettings;
    const frame = terminal.frame();
    if (!echo && (canonical || asksForSecret(frame))) return true;
    // The text may be an earlier prompt's, with a shell's prompt after it on the same line.
    const shown = promptText(frame);
    const isStale = /[$#%]$/.test(shown) && !shown.endsWith(prompt);
    const isSame = prompt === "" ? shown === "" && !echo : shown.includes(prompt) && !isStale;
    return (isSame && sinceInputMs >= DEFAULTS.settleMs) || undefined;
  };
  if (await program.until(isAsking, timeoutMs, signal)) return;
  const message = `The prompt for a secret did not come within ${timeoutMs} ms, so the secret was not typed.`;
  throw failure(program, "wait_timed_out", message, "Allow more time if the program is only slow.");
}
