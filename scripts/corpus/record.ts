/** Makes the corpus: each session under the real `trec record`, typed at a person's uneven pace. */

import { execFile } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { TREC } from "../../test/support/cli.ts";
import { type CorpusSession, PASSWORD } from "./sessions.ts";

const { launch }: typeof import("../../src/api/index.ts") = createRequire(import.meta.url)("../../dist/index.cjs");

const execute = promisify(execFile);

/** The file that `verify` runs. */
export const testFile = ({ name, isTape }: CorpusSession, folder: string) =>
  join(folder, `${name}.${isTape ? "tape" : "trec"}`);

const TIMEOUT_MS = 30_000;
const KEY_MS = [70, 210] as const;
const READING_MS = [600, 1300] as const;

/** Gives `sleep` steps of pseudo-random length, the same on every run. */
function pauses(): (range: readonly [number, number]) => string {
  let state = 1;
  return ([min, max]) => {
    state = (state * 48271) % 2147483647;
    return `sleep:${min + (state % (max - min))}`;
  };
}

function humanSteps({ steps }: CorpusSession): string[] {
  const pause = pauses();
  return steps.flatMap((step) => {
    if (step.startsWith("see:")) return [...(step === "see:" ? [] : [`wait:${step.slice(4)}`]), pause(READING_MS)];
    const keys = step.startsWith("text:") ? [...step.slice(5)].map((character) => `text:${character}`) : [step];
    return keys.flatMap((key) => [key, pause(KEY_MS)]);
  });
}

/** The whole environment of a corpus run. `home` must be a scratch folder. */
export function corpusEnvironment(home: string): Record<string, string> {
  const folders = { TREC_HOME: "trec", TREC_RUNTIME_DIR: "run", CLAUDE_CONFIG_DIR: "claude", CODEX_HOME: "codex" };
  const own = Object.fromEntries(Object.entries(folders).map(([name, folder]) => [name, join(home, folder)]));
  return { PATH: process.env.PATH ?? "", SHELL: "/bin/bash", HOME: home, TREC_SECRET_1: PASSWORD, ...own };
}

/** Writes `NAME.trec` and `NAME.fixture/` in `folder`, and returns the recording's path. */
export async function recordSession(session: CorpusSession, folder: string): Promise<string> {
  const path = join(folder, `${session.name}.trec`);
  const fixture = join(folder, `${session.name}.fixture`);
  for (const [name, content] of Object.entries(session.files)) {
    mkdirSync(dirname(join(fixture, name)), { recursive: true });
    writeFileSync(join(fixture, name), content);
  }
  const home = mkdtempSync(join(tmpdir(), "corpus-"));
  const cwd = join(home, "projects", "sample");
  cpSync(fixture, cwd, { recursive: true });
  const inherited = Object.fromEntries(
    Object.keys(process.env).flatMap((name) => (/^(TERM|LANG|COLORTERM)$/.test(name) ? [] : [[name, null]])),
  );
  const command = [process.execPath, TREC, "record", "--force", "-f", path, ...session.record];
  const terminal = await launch(command, { cwd, env: { ...inherited, ...corpusEnvironment(home) } });
  try {
    await terminal.send(humanSteps(session), { timeoutMs: TIMEOUT_MS });
    await terminal.waitForExit({ timeoutMs: TIMEOUT_MS });
    if (session.isTape) {
      const [tape, options] = [testFile(session, folder), { cwd, env: corpusEnvironment(home) }];
      await execute(process.execPath, [TREC, "codegen", path, "-o", tape, "--force"], options);
      writeFileSync(tape, `Set CleanHome true\n${readFileSync(tape, "utf8")}`);
      await execute(process.execPath, [TREC, "verify", "--update", tape], options);
    }
    return path;
  } finally {
    await terminal.close();
    rmSync(home, { recursive: true, force: true });
  }
}

/** Copies a recorded session from `source` to `folder` with its deliberate change made, and returns the copy's path. */
export function withChange(session: CorpusSession, source: string, folder: string): string {
  const { name, change, isTape } = session;
  for (const end of [isTape ? ".tape" : ".trec", ".fixture"])
    cpSync(join(source, name + end), join(folder, name + end), { recursive: true });
  const file = join(folder, `${name}.fixture`, change.file);
  const content = readFileSync(file, "utf8");
  if (!content.includes(change.from)) throw new Error(`${file} does not hold ${JSON.stringify(change.from)}.`);
  writeFileSync(file, content.replace(change.from, change.to));
  return testFile(session, folder);
}
