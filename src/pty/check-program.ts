/** Checks that a program can start. After the fork, a failure would only show as text on the program's screen. */

import { accessSync, closeSync, constants, existsSync, openSync, readSync, statSync } from "node:fs";
import { delimiter, isAbsolute, resolve } from "node:path";
import { badInput, cannotRun } from "../base/errors.ts";

function allows(path: string, mode: number): boolean {
  try {
    accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
}

const isExecutable = (path: string) => allows(path, constants.X_OK) && statSync(path).isFile();

/** The program that a script names on its first line. */
function interpreterOf(path: string): string | undefined {
  if (!allows(path, constants.R_OK)) return undefined;
  const fd = openSync(path, "r");
  const head = Buffer.alloc(256);
  const length = readSync(fd, head);
  closeSync(fd);
  return /^#![ \t]*([^ \t\n]+)/.exec(head.toString("utf8", 0, length))?.[1];
}

/** Returns the program's path as execvp(3) would find it from `cwd`. A script sees that path as `$0`. */
export function checkProgram(command: readonly string[], cwd: string, env: Record<string, string>): string {
  const [name = ""] = command;
  if (name === "") throw badInput("usage", "No program was given.", 'Name one, as in ["vim", "notes.txt"].');
  if ([...command, ...Object.entries(env).flat()].some((word) => typeof word !== "string" || word.includes("\0"))) {
    const message = "An argument or variable is not a string, or holds a NUL.";
    throw badInput("usage", message, "Programs can receive neither.");
  }
  if (!allows(cwd, constants.X_OK) || !statSync(cwd).isDirectory()) {
    throw badInput("bad_cwd", `Cannot run in ${cwd}: it is not a folder that can be entered.`, "Check --cwd.");
  }

  const folders = name.includes("/") ? [""] : (env.PATH ?? "/usr/bin:/bin").split(delimiter);
  const candidates = folders.map((folder) => (folder === "" ? name : `${folder}/${name}`));
  // Not normalized: after a symbolic link, only the kernel knows where `..` leads.
  const located = (file: string) => (isAbsolute(file) ? file : `${cwd}/${file}`);
  const path = candidates.find((file) => isExecutable(located(file)));
  const label = JSON.stringify(name);
  if (!path) {
    const found = candidates.map(located).find(existsSync);
    if (found) {
      const message = `${resolve(found)} is not a program that can be run.`;
      throw cannotRun("not_executable", message, "Check its permissions.");
    }
    const hint = /\s/.test(name)
      ? "No shell reads the command: give each word separately, or run sh -c '…'."
      : "Install it, or give its path.";
    throw cannotRun("program_not_found", `There is no program ${label}${name.includes("/") ? "" : " on PATH"}.`, hint);
  }
  const interpreter = interpreterOf(located(path));
  if (interpreter !== undefined && !isExecutable(located(interpreter))) {
    const hint = interpreter.endsWith("\r") ? "Save it with Unix line ends." : "Install it, or correct the #! line.";
    throw cannotRun("program_not_found", `${label} needs ${JSON.stringify(interpreter)}, which is not there.`, hint);
  }
  return path;
}
