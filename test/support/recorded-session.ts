/** Real sessions under `trec record`, with a LiveSession standing in for the user's terminal. */

import { join } from "node:path";
import { onTestFinished } from "vitest";
import { screenText } from "../../src/screen/text.ts";
import type { LaunchRequest } from "../../src/session/contract.ts";
import { LiveSession } from "../../src/session/live-session.ts";
import { TREC } from "./cli.ts";
import { scratch } from "./isolate.ts";

const TIMEOUT_MS = 20_000;

export interface UserTerminal {
  session: LiveSession;
  cwd: string;
  send(...steps: string[]): Promise<void>;
  text(): string;
  /** Waits for the exit, and gives the code. */
  exited(): Promise<number | null | undefined>;
}

async function open(command: string[], request: Partial<LaunchRequest>): Promise<UserTerminal> {
  const { cwd = scratch() } = request;
  const env = { SHELL: "/bin/bash", ...request.env };
  const session = await LiveSession.launch({ ...request, command, cwd, env });
  return {
    session,
    cwd,
    send: (...steps) => session.send({ steps, timeoutMs: TIMEOUT_MS }),
    text: () => screenText(session.program.terminal.frame().lines),
    exited: async () => (await session.wait({ exit: true, timeoutMs: TIMEOUT_MS })).exit?.code,
  };
}

/** Runs a command in a terminal that closes with the test. */
export async function inTerminal(command: string[], request: Partial<LaunchRequest> = {}): Promise<UserTerminal> {
  const terminal = await open(command, request);
  onTestFinished(async () => void (await terminal.session.close()));
  return terminal;
}

export function trecInTerminal(args: string[], request?: Partial<LaunchRequest>): Promise<UserTerminal> {
  return inTerminal([process.execPath, TREC, ...args], request);
}

/** What a new run of `recordEditSession` needs and leaves. */
export const EDIT_SESSION = {
  programs: ["bash", "vim", "htop"],
  password: ["correct", "Horse", 42].join("-"),
  /** The files that it writes in its directory. */
  files: { "notes.txt": 'one "quoted" \\ line é\nsecond\n', "size.txt": "30 100\n", "length.txt": "16\n" },
  status: 7,
};

/**
 * Records a clean bash: a vim edit, a click on htop's Quit, a resize, and a password. Returns the file's path.
 * `pauseMs` is how long the user looks at each new screen. Over the merge threshold, scripts keep it as a sleep.
 */
export async function recordEditSession(pauseMs = 600): Promise<string> {
  const { session, cwd, send, exited } = await open([process.execPath, TREC, "record", "--clean"], {});
  const see = (text: string) => [`see:${text}`, `sleep:${pauseMs}`];
  const command = (line: string) => [`text:${line}`, "enter"];
  try {
    await send(...see("$ "), ...command("vim -u NONE -N -n -i NONE notes.txt"), ...see("[New]"));
    await send("text:isecond", "home", "enter", "up", 'text:one "quoted" \\ line é', "escape", ...command(":wq"));
    await send(...see("$ vim"), ...command("htop"), ...see("F10Quit"), "click-text:Quit", ...see("$ htop"));
    await send("resize:100x30", `sleep:${pauseMs}`, ...command("stty size | tee size.txt"), ...see("30 100"));
    await send(...command("read -s -p Pass''word: typed"), ...see("Password:"), ...command(EDIT_SESSION.password));
    await send(...see("Password:$ "), ...command(`echo $\{#typed} > length.txt; exit ${EDIT_SESSION.status}`));
    const status = await exited();
    if (status !== EDIT_SESSION.status) throw new Error(`The recorded shell exited with ${status}.`);
    return join(cwd, "session.trec");
  } finally {
    await session.close();
  }
}
