/** One run of a corpus session: under `verify`, as a generated script, or with its deliberate change. */

import { execFile, execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseStep } from "../../src/input/steps.ts";
import { stepCommand } from "../../src/tape/language/write.ts";
import { TREC } from "../../test/support/cli.ts";
import { corpusEnvironment, testFile, withChange } from "./record.ts";
import type { CorpusSession } from "./sessions.ts";

/** `other` runs as the user `nobody`, which needs root. `busy` runs with every core loaded. */
export const CONDITIONS = ["idle", "other", "busy"] as const;
export type Condition = (typeof CONDITIONS)[number];

export interface Trial {
  kind: "verify" | "script" | "change";
  name: string;
  passed: boolean;
  /** Why it failed. */
  detail?: string;
}

interface Verified {
  file: string;
  status: string;
  failure?: { input: string[] };
}

const describe = (result?: Verified) => JSON.stringify(result, (key, value) => (key === "diff" ? undefined : value), 1);

/** Runs Node in a scratch home. `prepare` fills that folder, and gives the arguments and the folder to run in. */
async function node(condition: Condition, prepare: (home: string) => { args: string[]; cwd?: string }) {
  const home = mkdtempSync(join(tmpdir(), "corpus-"));
  try {
    const { args, cwd = home } = prepare(home);
    const id = (flag: string) => Number(execFileSync("id", [flag, "nobody"]));
    const user = condition === "other" && { uid: id("-u"), gid: id("-g") };
    if (user) execFileSync("chown", ["-R", `${user.uid}:${user.gid}`, home]);
    return await new Promise<{ status: unknown; stdout: string; stderr: string }>((resolve) => {
      const options = { ...user, cwd, env: corpusEnvironment(home) };
      execFile(process.execPath, args, options, (error, stdout, stderr) =>
        resolve({ status: error ? error.code : 0, stdout, stderr }),
      );
    });
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

async function verify(condition: Condition, files: (home: string) => string[]): Promise<Verified[]> {
  const { stdout, stderr } = await node(condition, (home) => ({ args: [TREC, "verify", "--json", ...files(home)] }));
  const results = stdout && JSON.parse(stdout).results;
  if (!results) throw new Error(`trec verify did not run:\n${stdout}${stderr}`);
  return results;
}

export async function verifyCorpus(sessions: CorpusSession[], folder: string, condition: Condition): Promise<Trial[]> {
  const results = await verify(condition, () => sessions.map((session) => testFile(session, folder)));
  return sessions.map(({ name }, i) => {
    const passed = results[i]?.status === "passed";
    return { kind: "verify", name, passed, ...(!passed && { detail: describe(results[i]) }) };
  });
}

export async function catchChange(session: CorpusSession, folder: string, condition: Condition): Promise<Trial> {
  const [result] = await verify(condition, (home) => [withChange(session, folder, home)]);
  const { after } = session.change;
  const passed =
    JSON.stringify(result?.failure?.input.slice(-after.length)) ===
    JSON.stringify(session.isTape ? after.map((step) => stepCommand(parseStep(step))) : after);
  return { kind: "change", name: session.name, passed, ...(!passed && { detail: describe(result) }) };
}

/** Writes `NAME.mjs` beside the recording. */
export async function generateScript({ name }: CorpusSession, folder: string): Promise<void> {
  const [recording, script] = [join(folder, `${name}.trec`), join(folder, `${name}.mjs`)];
  const args = [TREC, "codegen", "-f", recording, "-o", script, "--timing-mode", "screen"];
  const { status, stderr } = await node("idle", () => ({ args }));
  if (status !== 0) throw new Error(stderr);
}

/** A script passes if every wait in it does, and it exits with the recorded status. */
export async function runScript(
  { name, status = 0 }: CorpusSession,
  folder: string,
  condition: Condition,
): Promise<Trial> {
  const outcome = await node(condition, (home) => {
    const cwd = join(home, "elsewhere");
    cpSync(join(folder, `${name}.fixture`), cwd, { recursive: true });
    return { args: [join(folder, `${name}.mjs`)], cwd };
  });
  const passed = outcome.status === status && outcome.stderr === "";
  return { kind: "script", name, passed, ...(!passed && { detail: `Exit ${outcome.status}. ${outcome.stderr}` }) };
}
