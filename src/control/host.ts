/**
 * The host serves every method, inside `trec driver` and `trec mcp`. It runs unnamed sessions in its own process,
 * and passes calls for named sessions to their keepers.
 */

import { agentRecorderFor } from "../agents/terminals/recorder.ts";
import { badInput, cannotRun } from "../base/errors.ts";
import { withSecrets } from "../input/check-steps.ts";
import { Snapshot, themeFrom } from "../render/snapshot.ts";
import type { DisplayOutput } from "../session/display/display.ts";
import { LiveSession } from "../session/live-session.ts";
import { saveRecording } from "../session/record/save-recording.ts";
import { asAgent, UNNAMED_PREFIX } from "./as-agent.ts";
import type { Caller, Params, Results } from "./caller.ts";
import { HOST_METHODS } from "./host-methods.ts";
import { callChecker } from "./method.ts";
import { callNamed, launchNamed, listNamed } from "./named-sessions.ts";
import { remoteControls } from "./remote-controls.ts";
import type { Dispatch } from "./rpc/server.ts";
import { callSession, liveStatus } from "./session-handlers.ts";
import { SESSION_METHODS } from "./session-methods.ts";
import type { Connection } from "./ssh.ts";

export const METHODS = { ...HOST_METHODS, ...SESSION_METHODS };

const checkCall = callChecker(METHODS);

export class Host {
  /** Where a session that is launched with `display` is shown. */
  displayOutput: DisplayOutput | undefined;
  readonly #remote: Connection | undefined;
  readonly #unnamed = new Map<string, LiveSession>();
  #launches = 0;

  /** With `remote`, all sessions run on that machine. Secrets, themes and saved files still come from this one. */
  constructor(remote?: Connection) {
    this.#remote = remote;
  }

  get isRemote(): boolean {
    return this.#remote !== undefined;
  }

  readonly dispatch: Dispatch = async (name, params, signal) => {
    checkCall(name, params);
    if (name === "launch") return this.#launch(params as Params<"launch">);
    if (name === "list") return this.#list(params as Params<"list">);
    if (name === "snapshot") return this.#snapshot(params as Params<"snapshot">, signal);
    if (name === "saveRecording") return this.#saveRecording(params as Params<"saveRecording">);

    if (name === "send") {
      const request = params as Params<"send">;
      // The session parses the steps anyway, so they are parsed here only to read secrets from this environment.
      const hasSecret = request.steps.some((step) => /^secret:/i.test(step));
      if (hasSecret) Object.assign(request, withSecrets(request.steps, request.secrets));
    }
    if (this.#remote) return (this.#remote.call as Dispatch)(name, params, signal);
    const { session } = params as Params<"status">;
    // "1" is probably a mistake for "#1", so it gets the hint below.
    const meansUnnamed = session.startsWith(UNNAMED_PREFIX) || this.#unnamed.has(UNNAMED_PREFIX + session);
    if (!meansUnnamed) return callNamed(session, name, params, signal);
    const live = this.#unnamed.get(session);
    if (!live)
      throw cannotRun("no_session", `There is no session ${session}.`, "Use the one that launch returned, such as #1.");
    try {
      return await callSession(live, name, params as Params<"status">, signal);
    } finally {
      // A kept recording can still be saved after `close`.
      if (live.program.isStopped && !live.kept) this.#unnamed.delete(session);
    }
  };

  /** `dispatch`, with types. */
  readonly call = this.dispatch as Caller;

  async #launch({ name, theme, display, ...options }: Params<"launch">): Promise<Results["launch"]> {
    const request = { ...options, theme: themeFrom(theme, options.record) };
    const output = display && name === undefined && !this.#remote ? this.displayOutput : undefined;
    if (display && !output) {
      const hint = "It needs an unnamed session on this machine, and a driver that was given --display-fd.";
      throw badInput("usage", "This session cannot be displayed.", hint);
    }
    if (this.#remote) return this.#remote.call("launch", { name, ...request });
    if (name !== undefined) return launchNamed(name, request);
    const live = await LiveSession.launch(request, agentRecorderFor(request.agent));
    if (output) live.display(output);
    const session = `${UNNAMED_PREFIX}${++this.#launches}`;
    this.#unnamed.set(session, live);
    return liveStatus(live, { session });
  }

  async #list({ agent }: Params<"list">): Promise<Results["list"]> {
    if (this.#remote) return this.#remote.call("list", {});
    const unnamed = [...this.#unnamed.keys()].map((session) => this.call("status", { session, agent }));
    return { sessions: [...(await Promise.all(unnamed)), ...(await listNamed(agent))] };
  }

  async #snapshot(params: Params<"snapshot">, signal?: AbortSignal): Promise<Results["snapshot"]> {
    const { session, out, settleMs, deadlineMs, within, pane, agent, ...saveOptions } = params;
    const request = { settleMs, deadlineMs, within, pane, output: out !== undefined, agent };
    const snapshot = new Snapshot(await remoteControls(this.call, session).screen(request, signal));
    const { text, reason, exit, region } = snapshot;
    if (out === undefined) return { text, reason, exit, region, frame: snapshot.toJSON() };
    return {
      text,
      reason,
      exit,
      region,
      files: await snapshot.save(out, { ...saveOptions, formats: params.formats?.slice() }),
    };
  }

  async #saveRecording({ session, out, title, agent }: Params<"saveRecording">): Promise<Results["saveRecording"]> {
    const recording = await remoteControls(asAgent(this.call, agent), session).recording();
    return { files: await saveRecording(recording, out, title) };
  }

  /** Stops the unnamed sessions. */
  async close(): Promise<void> {
    this.#remote?.close();
    const closings = [...this.#unnamed.values()].map((live) => live.close());
    // Closing rejects if a session's recording failed. Let the other sessions stop before reporting that.
    await Promise.allSettled(closings);
    await Promise.all(closings);
  }
}
