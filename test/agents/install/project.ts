/** A fresh user with a git project, for the tests of installing. */

import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { TREC, trec } from "../../support/cli.ts";
import { scratch } from "../../support/isolate.ts";
import { which } from "../../support/programs.ts";

export function put(path: string, text: string | Uint8Array): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

export const read = (path: string) => readFileSync(path, "utf8");

/** Every file and folder below `root`, with each file's text. */
export function snapshot(root: string): Record<string, string> {
  const entries = readdirSync(root, { recursive: true, withFileTypes: true });
  const paths = entries.map((entry) => [join(entry.parentPath, entry.name), entry.isFile()] as const);
  return Object.fromEntries(paths.map(([path, isFile]) => [path, isFile ? read(path) : ""]));
}

/** A folder to use as the whole PATH, with `cat`, Node and these programs. */
export function pathWith(...programs: string[]): string {
  const folder = scratch();
  const known: Record<string, string> = { trec: TREC, node: process.execPath };
  // The one on PATH may be a version manager's script, which needs more programs than these.
  const askPython = () => execFileSync("python3", ["-c", "import sys; print(sys.executable)"]).toString().trim();
  if (programs.includes("python3")) known.python3 = askPython();
  for (const name of ["cat", "node", ...programs]) symlinkSync(known[name] ?? which(name), join(folder, name));
  return folder;
}

export function newProject() {
  const root = scratch();
  const [home, app] = [join(root, "home"), join(root, "app")];
  for (const folder of [home, join(app, ".git"), join(app, "src")]) mkdirSync(folder, { recursive: true });
  const folders = { CLAUDE_CONFIG_DIR: join(home, ".claude"), CODEX_HOME: join(home, ".codex") };
  Object.assign(process.env, { HOME: home, TREC_HOME: join(home, ".trec"), ...folders });
  const env = { PATH: pathWith("trec") };
  const run = (...args: string[]) => trec(args, { cwd: join(app, "src"), env });
  const command =
    (name: string) =>
    (harness: string, scope: string, ...rest: string[]) =>
      run(name, "--harness", harness, "--scope", scope, ...(rest.length > 0 ? rest : ["--yes"]));
  return { root, home, app, env, run, init: command("init"), uninstall: command("uninstall") };
}
