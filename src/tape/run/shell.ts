/** The command and the variables that a tape's terminal starts with. */

import { basename } from "node:path";
import { cleanShell } from "../../session/record/recorded-launch.ts";
import type { Tape } from "../language/tape.ts";

export interface TapeProgram {
  command: string[];
  /** Changes to the environment. */
  env: Record<string, string | null>;
}

const VHS_COLOR = "\x1b[38;2;90;86;224m";
const RESET = "\x1b[0m";

/** VHS's shells have its prompt, and keep no history. `args` follow those of a clean shell. */
const VHS_SHELLS: Record<string, { prompt: string; args?: string[]; env?: TapeProgram["env"] }> = {
  bash: {
    prompt: `\\[${VHS_COLOR}\\]> \\[${RESET}\\]`,
    args: ["+o", "history"],
    env: { BASH_SILENCE_DEPRECATION_WARNING: "1", INPUTRC: null },
  },
  osh: { prompt: `\\[${VHS_COLOR}\\]> \\[${RESET}\\]`, args: ["--norc"] },
  zsh: { prompt: `%{${VHS_COLOR}%}> %{${RESET}%}`, args: ["-o", "promptsp"] },
  fish: { prompt: `${VHS_COLOR}> ${RESET}`, args: ["--init-command", "set fish_autosuggestion_enabled 1"] },
};

const POWERSHELL = ["-NoLogo", "-NoExit", "-NoProfile", "-Command"];

/** The arguments that give a prompt to the shells that do not read it from PS1. */
function promptArguments(name: string, prompt: string): string[] {
  const text = JSON.stringify(prompt);
  if (name === "nu")
    return [
      "--no-config-file",
      "--execute",
      `$env.PROMPT_COMMAND = {||""}; $env.PROMPT_COMMAND_RIGHT = {||""}; $env.PROMPT_INDICATOR = ${text}`,
    ];
  if (name === "xonsh") return ["--no-rc", "-D", `PROMPT=${prompt}`];
  return name === "pwsh" ? [...POWERSHELL, `Function prompt { '${prompt.replaceAll("'", "''")}' }`] : [];
}

/** Plain words and single-quoted strings, which need no shell. */
const SIMPLE_LINE = /^(?!\w+=)(?:[\w@%+=:,./ -]|'[^']*')+$/;

function startCommand(line: string): string[] {
  const words = SIMPLE_LINE.test(line) && line.match(/(?:[^ ']|'[^']*')+/g);
  return words ? words.map((word) => word.replaceAll("'", "")) : ["sh", "-c", line];
}

export function programOf({ settings, start }: Pick<Tape, "settings" | "start">): TapeProgram {
  const name = basename(settings.Shell);
  const vhs = settings.Prompt === undefined && Object.hasOwn(VHS_SHELLS, name) ? VHS_SHELLS[name] : undefined;
  const prompt = settings.Prompt ?? vhs?.prompt ?? "> ";
  const { command, env } = cleanShell(settings.Shell, prompt);
  if (start !== undefined) return { command: startCommand(start), env: settings.Prompt === undefined ? {} : env };
  return {
    command: [...command, ...(vhs?.args ?? []), ...promptArguments(name, prompt)],
    env: { ...env, ...vhs?.env },
  };
}
