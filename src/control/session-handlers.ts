/** Implements the methods of session-methods.ts. A keeper runs them on its one session, and a host on unnamed ones. */

import type { RecordingEvent } from "../recording/events.ts";
import { packFrame, packLines, withoutData } from "../screen/pack.ts";
import { isNoRegion } from "../screen/region.ts";
import { screenText } from "../screen/text.ts";
import type { FromAgent, ScreenRequest } from "../session/contract.ts";
import type { LiveSession } from "../session/live-session.ts";
import type { OptionValues } from "../session/options/option.ts";
import { screenCursor } from "../session/shown.ts";
import type { SESSION_METHODS } from "./session-methods.ts";

export type SessionMethodName = keyof typeof SESSION_METHODS;

type Handler<Name extends SessionMethodName> = (
  live: LiveSession,
  params: OptionValues<(typeof SESSION_METHODS)[Name]["params"]>,
  signal?: AbortSignal,
) => Promise<object>;

async function show(live: LiveSession, request: ScreenRequest, signal?: AbortSignal) {
  const screen = await live.screen(request, signal);
  const { frame, scrollback, region, marks, reason, exit } = screen;
  const text = screenText([...scrollback, ...frame.lines]);
  return { text, cursor: screenCursor(screen), reason, exit, ...(region && { region }), ...(marks && { marks }) };
}

/** After steps or a wait that succeeded. If the region has gone, as when a click closed it, shows the whole screen. */
function showAfter(live: LiveSession, request: ScreenRequest, signal?: AbortSignal) {
  return show(live, request, signal).catch((error) => {
    if (!isNoRegion(error)) throw error;
    return show(live, { ...request, within: undefined, pane: undefined }, signal);
  });
}

type MaybeShown = Partial<Awaited<ReturnType<typeof show>>>;

export async function liveStatus(live: LiveSession, { session }: { session: string }) {
  const status = await live.status();
  return { session, state: status.exit ? ("exited" as const) : ("running" as const), ...status };
}

const HANDLERS = {
  exec: (live, params, signal) => live.exec(params, signal),
  read: (live, params) => live.read(params),
  async send(live, params, signal): Promise<MaybeShown> {
    await live.send(params, signal);
    return params.show ? showAfter(live, params, signal) : {};
  },
  async wait(live, params, signal) {
    const result = await live.wait(params, signal);
    const shown: MaybeShown = params.show ? await showAfter(live, params, signal) : {};
    return { ...result, ...shown };
  },
  show,
  find: async (live, params) => ({ matches: await live.find(params) }),
  async expect(live, params, signal) {
    await live.expect(params, signal);
    return {};
  },
  matchScreen: async (live, params, signal) => ({ text: await live.matchScreen(params, signal) }),
  async recording(live) {
    const { header, events } = await live.recording();
    const pack = (event: RecordingEvent) =>
      "bytes" in event ? { ...event, bytes: event.bytes.toString("base64") } : event;
    return { header, events: events.map(pack) };
  },
  status: liveStatus,
  close: async (live, params) => ({ exit: params.ifExited && !live.program.exit ? null : await live.close(params) }),
  async screen(live, params, signal) {
    const screen = await live.screen(params, signal);
    const { buffer, byteOffset, length } = screen.output;
    const output = Buffer.from(buffer, byteOffset, length).toString("base64");
    return { ...screen, frame: packFrame(screen.frame), scrollback: packLines(screen.scrollback), output };
  },
  async watch(live, params, signal) {
    const view = await live.watch(params, signal);
    const needsData = (id: string) => params.knownImages?.includes(id) === false;
    return { ...view, frame: packFrame(view.frame, (image) => (needsData(image.id) ? image : withoutData(image))) };
  },
  async input({ program }, { bytes }) {
    program.beginInput();
    program.write(Buffer.from(bytes, "base64"), "person");
    return {};
  },
} satisfies { [Name in SessionMethodName]: Handler<Name> };

export type SessionResults = { [Name in SessionMethodName]: Awaited<ReturnType<(typeof HANDLERS)[Name]>> };

/** Runs a method whose name and parameters have been checked. See `LiveSession.answer` for why each goes through it. */
export function callSession(live: LiveSession, name: string, params: FromAgent, signal?: AbortSignal): Promise<object> {
  return live.answer<object>(params, () => HANDLERS[name as SessionMethodName](live, params as never, signal));
}
