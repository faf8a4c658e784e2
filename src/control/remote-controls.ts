import { cannotRun } from "../base/errors.ts";
import type { ImageFile } from "../screen/image.ts";
import { unpackFrame, unpackLines } from "../screen/pack.ts";
import type { Controls } from "../session/contract.ts";
import type { Caller } from "./caller.ts";

/** The `Controls` of a session that is reached through method calls. */
export function remoteControls(call: Caller, session: string): Controls {
  /** The images of the last frame that `watch` returned, by id. The session need not send their data again. */
  let images = new Map<string, ImageFile>();
  return {
    async send(request, signal) {
      await call("send", { session, ...request }, signal);
    },
    exec: (request, signal) => call("exec", { session, ...request }, signal),
    read: (request) => call("read", { session, ...request }),
    wait: (request, signal) => call("wait", { session, ...request }, signal),
    find: async (request) => (await call("find", { session, ...request })).matches,
    async screen(request, signal) {
      const packed = await call("screen", { session, ...request }, signal);
      const frame = unpackFrame(packed.frame);
      const scrollback = unpackLines(packed.scrollback, frame.cols);
      return { ...packed, frame, scrollback, output: Buffer.from(packed.output, "base64") };
    },
    async watch(request, signal) {
      const known = images;
      const view = await call("watch", { session, ...request, knownImages: [...known.keys()] }, signal);
      const files = view.frame.images?.files.map((file) => known.get(file.id) ?? file) ?? [];
      if (view.frame.images) view.frame.images.files = files;
      images = new Map(files.map((file) => [file.id, file]));
      return { ...view, frame: unpackFrame(view.frame) };
    },
    async expect(request, signal) {
      await call("expect", { session, ...request }, signal);
    },
    matchScreen: async (request, signal) => (await call("matchScreen", { session, ...request }, signal)).text,
    async recording() {
      const { header, events } = await call("recording", { session });
      const unpack = (event: (typeof events)[number]) =>
        "bytes" in event ? { ...event, bytes: Buffer.from(event.bytes, "base64") } : event;
      return { header, events: events.map(unpack) };
    },
    async status() {
      const status = await call("status", { session });
      if ("problem" in status) throw cannotRun(`session_${status.state}`, status.problem, "Launch it again.");
      return status;
    },
    // `exit` is null if the keeper was lost. Its PTY then closed, which sent the program SIGHUP.
    close: async (request) => (await call("close", { session, ...request })).exit ?? { code: null, signal: "SIGHUP" },
  };
}
