/** The command and environment of a recording. Recording and every later rerun use the same ones. */

import { basename } from "node:path";
import type { RecordingHeader } from "../../recording/events.ts";
import { profileNamed } from "../../terminal/profiles.ts";
import type { LaunchRequest } from "../contract.ts";

const FISH_SET_UP =
  "function fish_prompt; printf '$ '; end; function fish_title; end; set fish_greeting; set fish_autosuggestion_enabled 0";

const CLEAN_ARGUMENTS = new Map([
  ["bash", ["--noprofile", "--norc"]],
  ["zsh", ["-f", "+o", "promptsp"]],
  ["fish", ["--no-config", "--private", "--init-command", FISH_SET_UP]],
]);

/** A fixed prompt, no start-up files, and no history to read or add to. */
const CLEAN_ENVIRONMENT = {
  PS1: "$ ",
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

export function userShell(): string {
  return process.env.SHELL || "/bin/sh";
}

/** The recorded command, or today's `$SHELL` if it was the shell, at the recorded size. */
export function recordedLaunch(header: Omit<RecordingHeader, "theme">): LaunchRequest & { command: string[] } {
  const { cols, rows, clean } = header;
  const [program = userShell(), ...args] = header.shell ? [] : (header.command ?? []);
  const cleaning = clean ? (CLEAN_ARGUMENTS.get(basename(program)) ?? []) : [];
  const env = clean ? CLEAN_ENVIRONMENT : {};
  return { command: [program, ...cleaning, ...args], env, cols, rows, host: profileNamed(header.profile) };
}
