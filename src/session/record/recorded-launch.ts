/** The command and environment of a recording. Recording and every later rerun use the same ones. */

import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { RecordingHeader } from "../../recording/events.ts";
import { profileNamed } from "../../terminal/profiles.ts";
import type { LaunchRequest } from "../contract.ts";

const fishSetUp = (prompt: string) =>
  `function fish_prompt; printf %s '${prompt.replace(/['\\]/g, "\\$&")}'; end; function fish_title; end; ` +
  "set fish_greeting; set fish_autosuggestion_enabled 0";

function cleanArguments(name: string, prompt: string): string[] {
  if (name === "bash") return ["--noprofile", "--norc"];
  if (name === "zsh") return ["-f", "+o", "promptsp"];
  return name === "fish" ? ["--no-config", "--private", "--init-command", fishSetUp(prompt)] : [];
}

export const CLEAN_PROMPT = "$ ";

const CLEAN_ENVIRONMENT = {
  PS2: "> ",
  HISTFILE: "",
  INPUTRC: "/dev/null",
  ENV: null,
  PS0: null,
  PROMPT: null,
  RPROMPT: null,
  RPS1: null,
  PROMPT_COMMAND: null,
};

/** A shell with a fixed prompt, no start-up files, and no history to read or add to. */
export function cleanShell(program: string, prompt = CLEAN_PROMPT) {
  return {
    command: [program, ...cleanArguments(basename(program), prompt)],
    env: { ...CLEAN_ENVIRONMENT, PS1: prompt },
  };
}

export function userShell(): string {
  return process.env.SHELL || "/bin/sh";
}

/** Another machine may have the same shell in another folder. */
export const pinnedProgram = (program: string, isShell: boolean) =>
  isShell && !existsSync(program) ? basename(program) : program;

/** The recorded command at the recorded size. The user's own shell is today's `$SHELL`, but a clean one stays as it was. */
export function recordedLaunch(header: Omit<RecordingHeader, "theme">): LaunchRequest & { command: string[] } {
  const { cols, rows, clean } = header;
  const [program = userShell(), ...args] = header.shell && !clean ? [] : (header.command ?? []);
  const { command, env } = clean ? cleanShell(pinnedProgram(program, header.shell)) : { command: [program], env: {} };
  return { command: [...command, ...args], env, cols, rows, host: profileNamed(header.profile) };
}
