/** Runs the user's ffmpeg on a stream of bytes. It never outlives the call. */

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cannotRun, errnoOf } from "../../base/errors.ts";

const KEPT_LOG = 2000;

/** ffmpeg's own help, which tells what this build can do. */
export function ffmpegHelp(...topic: string[]): string {
  const { error, stdout } = spawnSync("ffmpeg", ["-hide_banner", ...topic], { encoding: "utf8" });
  if (!error) return stdout;
  const cause = errnoOf(error) === "ENOENT" ? "it is not on PATH" : `it did not start (${errnoOf(error)})`;
  const hint = "Install ffmpeg, or export a .gif, .apng or .html, which need no other program.";
  throw cannotRun("ffmpeg_missing", `MP4 and WebM need ffmpeg, and ${cause}.`, hint);
}

/** Each piece of `input` is written in full before the next is asked for, so its buffer may be used again. */
export async function runFfmpeg(args: string[], input: AsyncIterable<Uint8Array>, signal: AbortSignal): Promise<void> {
  const child = spawn("ffmpeg", ["-loglevel", "error", "-y", ...args], { stdio: ["pipe", "ignore", "pipe"] });
  const closed = once(child, "close");
  const stop = () => child.kill("SIGKILL");
  let log = "";
  child.stderr.setEncoding("utf8").on("data", (text) => {
    log = (log + text).slice(-KEPT_LOG);
  });
  // If ffmpeg stops reading, its status says why.
  child.stdin.on("error", () => {});
  signal.addEventListener("abort", stop);
  try {
    for await (const piece of input) {
      if (await new Promise((resolve) => child.stdin.write(piece, resolve))) break;
    }
    child.stdin.end();
    const [status, killedBy] = await closed;
    signal.throwIfAborted();
    // ffmpeg 5.1 exits with 0 if the disk fills while it writes the end of the file.
    if (status === 0 && !/Error (writing|closing)/.test(log)) return;
    const message = `ffmpeg failed (${killedBy ?? `status ${status}`}). ${log}`.trim();
    throw cannotRun("ffmpeg_failed", message, "Check the disk, lower --pixel-ratio, or export a .gif or .html.");
  } finally {
    signal.removeEventListener("abort", stop);
    stop();
    await closed;
  }
}
