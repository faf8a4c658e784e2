/** The real xterm on a virtual display. It shows one piece of output after another, and prints each screen. */

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { constants, mkdtempSync, openSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import type { Size } from "../../../src/screen/frame.ts";

const RESOURCES = [
  "*printerCommand: cat > printed",
  "*printerAutoClose: false",
  "*printerFormFeed: true",
  "*printAttributes: 0",
  "*boldColors: false",
  // With a scroll put off until later, xterm skips parts of some controls.
  "*jumpScroll: false",
  // Otherwise xterm replaces a letter and its accent by one code point.
  "*precompose: false",
];
/** The program in xterm: it copies one pipe to the terminal, and the terminal's replies to another. */
const RELAY = "stty raw -echo; cat output & exec cat > replies";

/** A full reset leaves the alternate screen's text and saved cursor as they were, so those are cleared first. */
const RESET = "\x1bc\x1b[?47h\x1b[2J\x1b7\x1b[?47l\x1bc";
/** Prints the whole screen, whatever the margins are. */
const PRINT = "\x1b[?19h\x1b[i";
const ANSWER_MS = 5000;

async function readUntil(stream: Readable, end: string): Promise<string> {
  let text = "";
  while (!text.endsWith(end)) {
    const piece = stream.read();
    if (piece === null) await once(stream, "readable");
    else text += piece;
  }
  return text.slice(0, -end.length);
}

async function stop(child: ChildProcess): Promise<void> {
  if (child.kill()) await once(child, "exit");
}

async function launch({ cols, rows }: Size) {
  const folder = mkdtempSync(join(tmpdir(), "xterm-"));
  const [output, replies, printed] = ["output", "replies", "printed"].map((name) => {
    execFileSync("mkfifo", [join(folder, name)]);
    // Opened for both reading and writing, a named pipe does not wait for its other end.
    const fd = openSync(join(folder, name), constants.O_RDWR);
    return new Socket({ fd, readable: name !== "output", writable: name === "output" }).setEncoding("utf8");
  });
  const server = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp"], { stdio: ["ignore", "pipe", "ignore"] });
  const display = await readUntil(server.stdout.setEncoding("utf8"), "\n");
  const options = ["-geometry", `${cols}x${rows}`, ...RESOURCES.flatMap((resource) => ["-xrm", resource])];
  const env = { ...process.env, DISPLAY: `:${display}`, LC_ALL: "C.UTF-8" };
  const xterm = spawn("xterm", [...options, "-e", "sh", "-c", RELAY], { cwd: folder, env, stdio: "ignore" });
  const failure = once(xterm, "exit").then(([code]) => new Error(`xterm exited with code ${code}.`));

  return {
    /** The screen after `text` as xterm prints it, and the replies to its queries. */
    async show(text: string): Promise<{ print: string; replies: string }> {
      // The answer to a status request marks the end of the replies.
      output.write(`${RESET}${text}${PRINT}\x1b[5n`);
      const result = await Promise.race([
        Promise.all([readUntil(printed, "\f"), readUntil(replies, "\x1b[0n")]),
        failure,
      ]);
      if (result instanceof Error) throw result;
      return { print: result[0], replies: result[1] };
    },
    async close(): Promise<void> {
      await stop(xterm);
      await stop(server);
      for (const pipe of [output, replies, printed]) pipe.destroy();
      rmSync(folder, { recursive: true });
    },
  };
}

/** About once in ten thousand screens no answer comes. xterm is then started anew, and gets the same text once more. */
export async function startXterm(size: Size) {
  let xterm = await launch(size);
  return {
    async show(text: string) {
      const answer = await Promise.race([xterm.show(text), delay(ANSWER_MS, undefined, { ref: false })]);
      if (answer) return answer;
      await xterm.close();
      xterm = await launch(size);
      return xterm.show(text);
    },
    close: () => xterm.close(),
  };
}

export type RealXterm = Awaited<ReturnType<typeof startXterm>>;
