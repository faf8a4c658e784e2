/**
 * Shows a session in the user's terminal, and passes on their keys.
 * It draws Frames rather than passing output through, so the program's queries reach only the keeper's terminal.
 */

import { setTimeout as pause } from "node:timers/promises";
import { errnoOf } from "../base/errors.ts";
import { INITIAL_MODES } from "../input/modes.ts";
import type { ExitStatus } from "../pty/exit-status.ts";
import type { Size } from "../screen/frame.ts";
import { unpackFrame } from "../screen/pack.ts";
import { takeTerminal, userTerminalSize } from "../session/display/user-terminal.ts";
import type { Caller } from "./caller.ts";
import { Viewport } from "./viewport.ts";

/** Ctrl-] in three encodings: a byte, the kitty protocol (with Caps or Num Lock too), and modifyOtherKeys. */
const DETACH_KEY = /\x1d|\x1b\[93(:\d*)*;(5|69|133|197)(:1)?u|\x1b\[27;5;93~/;
const CTRL_C = "\x03";
/** The least time between two draws. It limits the keeper's work when the program prints without pause. */
const FRAME_INTERVAL_MS = 8;

export type AttachEnd = { reason: "detached" | "closed" } | { reason: "exited"; exit: ExitStatus };

export async function attach(
  call: Caller,
  session: string,
  readOnly: boolean,
  interruption: AbortSignal,
): Promise<AttachEnd> {
  let state = await call("watch", { session });
  if (state.exit) return { reason: "exited", exit: state.exit };
  const original: Size = state.frame;
  const detach = new AbortController();
  const stop = () => detach.abort();
  const viewport = new Viewport(userTerminalSize());
  const draw = () =>
    process.stdout.write(viewport.draw(unpackFrame(state.frame), readOnly ? INITIAL_MODES : state.modes));

  // Calls may use separate connections, so they are chained to keep their order. The watch loop reports failures.
  let sent: Promise<unknown> = Promise.resolve();
  const inOrder = (request: () => Promise<unknown>) => {
    sent = sent.then(request).catch(() => {});
  };
  const resizeSession = ({ cols, rows }: Size) => {
    const isSame = () => cols === state.frame.cols && rows === state.frame.rows;
    if (!readOnly) inOrder(async () => isSame() || call("send", { session, steps: [`resize:${cols}x${rows}`] }));
  };
  const onResize = () => {
    viewport.resize(userTerminalSize());
    resizeSession(userTerminalSize());
    draw();
  };
  const onKeys = (chunk: Buffer) => {
    const at = chunk.toString("latin1").search(DETACH_KEY);
    const typed = at < 0 ? chunk : chunk.subarray(0, at);
    if (!readOnly && typed.length > 0) inOrder(() => call("input", { session, bytes: typed.toString("base64") }));
    if (at >= 0 || (readOnly && chunk.includes(CTRL_C))) stop();
  };

  const release = takeTerminal(() => Viewport.LEAVE);
  interruption.addEventListener("abort", stop);
  process.stdin.on("data", onKeys).on("end", stop).on("error", stop);
  process.stdout.on("resize", onResize).on("error", stop).write(Viewport.ENTER);
  try {
    onResize();
    while (!state.exit) {
      const spacing = pause(FRAME_INTERVAL_MS);
      state = await call("watch", { session, after: state.revision }, detach.signal);
      draw();
      await spacing;
    }
    return { reason: "exited", exit: state.exit };
  } catch (error) {
    if (detach.signal.aborted) return { reason: "detached" };
    if (["session_closed", "no_session"].includes(errnoOf(error) ?? "")) return { reason: "closed" };
    throw error;
  } finally {
    process.stdin.off("data", onKeys).pause();
    process.stdout.off("resize", onResize);
    release();
    // Restore the size that other clients expect, unless one of them has resized the session meanwhile.
    const { cols, rows } = userTerminalSize();
    if (cols === state.frame.cols && rows === state.frame.rows) resizeSession(original);
    await sent;
  }
}
