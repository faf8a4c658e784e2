/**
 * The project, home folder and server that the manual's examples take for granted. It is awkward on purpose: its paths
 * have a space and an accent, the runtime folder's is too long for a socket, and the locale is C.
 */

import { cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import jpeg from "jpeg-js";
import { expect, onTestFinished } from "vitest";
import { claudePath, claudeRecords, codexRecords, jsonLines } from "../agents/native.ts";
import { run, startTrec, TREC } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";

export const AGENT_SESSION = "0b5e3c1a-7f42-4d8e-9a61-2c3d4e5f6a7b";

const MAKE_FILES = `
git init -q
printf 'Monday\\nFriday\\n' > notes.txt
trec capture --out shot -- printf hello
mkdir expected actual shots tests
for copy in before.json after.json {expected,actual,shots}/shot.json; do cp shot.json $copy; done
trec record --clean
for copy in login build tests/first; do cp session.trec $copy.trec; done
printf 'Type "echo hi" Enter\\nExpect "hi"\\n' > login.tape
cp login.tape demo.tape
trec capture --record demo.trec --out - -s text:hi wait:hi mark:saved --settle-ms 0 -- sh -c 'echo; cat'
trec export demo.trec --out demo.cast
trec codegen -f session.trec -o demo.c
trec codegen -f session.trec -o demo.py
trec import claude --transcript session.jsonl --out trace.json`;

/** `record` is typed at as a person would. */
const PRELUDE = `
trec() { if [ "$1" = record ]; then command trec "$@" <<<$'echo typed\\nexit'; else command trec "$@"; fi; }
set -E; trap 'echo "Failed: $BASH_COMMAND" >&2' ERR`;

export type World = ReturnType<typeof worldAt>;

function worldAt(parent: string) {
  const root = join(parent, "café 100%");
  const [home, cwd] = [join(root, "home"), join(root, "project")];
  const env: Record<string, string> = {
    HOME: home,
    TREC_HOME: join(home, ".trec"),
    TREC_RUNTIME_DIR: join(root, "run".repeat(60)),
    LC_ALL: "C",
    CLAUDE_CONFIG_DIR: join(home, ".claude"),
    CODEX_HOME: join(home, ".codex"),
    PATH: `${join(root, "bin")}:${process.env.PATH}`,
    SHELL: "/bin/bash",
    PGPASSWORD: ["made", "up", "password"].join("-"),
  };
  return {
    root,
    cwd,
    env,
    write(path: string, data: string | Uint8Array) {
      mkdirSync(dirname(resolve(cwd, path)), { recursive: true });
      writeFileSync(resolve(cwd, path), data);
    },
    /** Fails the test at the first command that fails. Gives stdout. */
    async shell(script: string): Promise<string> {
      const { status, stdout, stderr } = await run(["bash", "-eo", "pipefail", "-c", `${PRELUDE}\n${script}`], {
        cwd,
        env,
      });
      expect(status, stdout.slice(-2000) + stderr.slice(-2000)).toBe(0);
      return stdout;
    },
  };
}

const transcript = (cwd: string) => {
  const records = claudeRecords({ sessionId: AGENT_SESSION, cwd });
  return jsonLines([records.user("Fix the build."), records.reply("It is fixed.")]);
};

/** An empty project, with trec on `PATH` and with the packages that `npm install` would have added. */
export function emptyWorld(): World {
  const world = worldAt(scratch());
  for (const folder of ["bin", "home/.config/fish/completions", "project/node_modules"]) {
    mkdirSync(join(world.root, folder), { recursive: true });
  }
  symlinkSync(TREC, join(world.root, "bin/trec"));
  symlinkSync(resolve("."), join(world.cwd, "node_modules/trec"));
  symlinkSync(resolve("node_modules/vitest"), join(world.cwd, "node_modules/vitest"));
  return world;
}

/** Makes the files once. Each world starts as a copy of the folder that this gives. */
export async function makeTemplate(): Promise<string> {
  const world = emptyWorld();
  const codex = codexRecords();
  world.write("session.jsonl", transcript(world.cwd));
  world.write("rollout.jsonl", jsonLines([codex.meta(), ...codex.turn("t1", "Hello"), ...codex.reply("Hi")]));
  world.write("photo.jpg", jpeg.encode({ width: 32, height: 32, data: Buffer.alloc(32 * 32 * 4, 200) }).data);
  await world.shell(MAKE_FILES);
  return world.root;
}

export function newWorld(template: string): World {
  const world = worldAt(scratch());
  cpSync(template, world.root, { recursive: true });
  onTestFinished(async () => void (await world.shell("trec close --all")));
  return world;
}

/** Gives the world a recorded agent session, which ends with the test, as then does any `share --live`. */
export async function startAgent(world: World): Promise<void> {
  const transcript_path = claudePath(world.env.CLAUDE_CONFIG_DIR ?? "", world.cwd, AGENT_SESSION);
  world.write(transcript_path, transcript(world.cwd));
  world.write("../hook.json", JSON.stringify({ session_id: AGENT_SESSION, transcript_path, cwd: world.cwd }));
  const hook = (event: string) => world.shell(`trec spool --harness claude-code --event ${event} < ../hook.json`);
  await hook("SessionStart");
  onTestFinished(async () => {
    await hook("SessionEnd");
    await expect.poll(() => world.shell(`trec statusline --native-session-id ${AGENT_SESSION}`)).not.toContain("live");
  });
}

/** On a free port, since the usual one may be the developer's own server. Gives its address. */
export async function startServer(world: World): Promise<string> {
  const server = startTrec(["serve", "--listen", "127.0.0.1:0", "--json"], world);
  onTestFinished(async () => {
    server.child.kill();
    await server.done;
  });
  await expect.poll(() => server.output.stdout).toContain("\n");
  world.env.TREC_SERVER = JSON.parse(server.output.stdout).url;
  world.env.TREC_TOKEN = JSON.parse(await world.shell("trec admin token add docs --json")).token;
  world.write("token.txt", world.env.TREC_TOKEN ?? "");
  return world.env.TREC_SERVER ?? "";
}
