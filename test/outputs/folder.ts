/** A scratch folder to run commands in, and a record of all that it holds. */

import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { run, TREC } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";

export const fixture = (name: string) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url));

export function folderWith(files: Record<string, string | Buffer> = {}) {
  const cwd = scratch();
  const path = (name: string) => join(cwd, name);
  function put(name: string, content: string | Buffer): void {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
  }
  const read = (name: string) => readFileSync(path(name), "latin1");
  const names = () => readdirSync(cwd, { recursive: true, encoding: "utf8" }).sort();
  const contents = () => names().map((name) => [name, statSync(path(name)).isFile() && read(name)]);
  /** Runs a shell line in which `trec` is the built CLI. */
  const sh = (line: string) => run(["sh", "-c", `trec() { "$0" "${TREC}" "$@"; }; ${line}`, process.execPath], { cwd });

  async function succeeds(line: string): Promise<string> {
    const { status, stdout, stderr } = await sh(line);
    expect(status, `${line}\n${stderr}`).toBe(0);
    return stdout;
  }

  /** The line must exit with 2, say `message`, and leave the folder as it was. */
  async function refuses(line: string, message: string): Promise<void> {
    const before = contents();
    const { status, stderr } = await sh(line);
    expect(stderr, line).toContain(message);
    expect(status).toBe(2);
    expect(contents()).toEqual(before);
  }

  for (const [name, content] of Object.entries(files)) put(name, content);
  return { cwd, path, put, read, names, sh, succeeds, refuses };
}
