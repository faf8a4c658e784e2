/** Serves the whole table of methods: runs unnamed sessions itself, and passes calls for named ones to their keepers. */

import { agentRecorderFor } from "../agents/terminals/recorder.ts";
import { badInput, cannotRun } from "../base/errors.ts";
import { withSecrets } from "../input/check-steps.ts";
import type { FromAgent, LaunchRequest } from "../session/contract.ts";
import type { DisplayOutput } from "../session/display/display.ts";
import { LiveSession } from "../session/live-session.ts";
import type { AgentCall } from "../session/observer.ts";
import { asAgent } from "./as-agent.ts";
import type { Caller, ListedStatus, LiveStatus, Params } from "./caller.ts";
import { HOST_METHODS } from "./host-methods.ts";
import { checkParams, findMethod, type Method } from "./method.ts";
import { callNamed, launchNamed, listNamed } from "./named-sessions.ts";
import type { Dispatch } from "./rpc/server.ts";
import { SESSION_METHODS } from "./session-methods.ts";
import type { Connection } from "./ssh.ts";

export const METHODS = { ...HOST_METHODS, ...SESSION_METHODS };

/** No name can start with it. */
const UNNAMED = "#";

/** What the host's methods may use. It reaches sessions in the name of the agent that called, if one did. */
export type HostAccess = Pick<Host, "call" | "launch" | "list">;

export class Host {
  readonly call: Caller;
  /** Where a session that is launched with `display` is shown. */
  displayOutput: DisplayOutput | undefined;
  readonly #remote: Connection | undefined;
  readonly #unnamed = new Map<string, LiveSession>();
  #launches = 0;

  /** With `remote`, all sessions are that machine's. Secrets, themes and saved files are still this one's. */
  constructor(remote?: Connection) {
    this.#remote = remote;
    this.call = this.dispatch as Caller;
  }

  get isRemote(): boolean {
    return this.#remote !== undefined;
  }

  readonly dispatch: Dispatch = async (name, given, signal) => {
    const method = findMethod<Method<HostAccess | LiveSession>>(METHODS, name);
    const params = checkParams(name, method, given);
    if (name in HOST_METHODS) return method.run(this.#accessFor(params), params, signal);

    if (name === "send") {
      const { steps, secrets } = params as Params<"send">;
      // The session checks every step itself. Only a secret needs this process.
      if (steps.some((step) => /^secret:/i.test(step))) Object.assign(params, withSecrets(steps, secrets));
    }
    const session = String(params.session);
    if (this.#remote) return (this.#remote.call as Dispatch)(name, params, signal);
    if (!session.startsWith(UNNAMED) && !this.#unnamed.has(UNNAMED + session))
      return callNamed(session, name, params, signal);
    const live = this.#unnamed.get(session);
    if (!live)
      throw cannotRun("no_session", `There is no session ${session}.`, "Use the one that launch returned, such as #1.");
    try {
      return await method.run(live, params, signal);
    } finally {
      if (live.program.isStopped) this.#unnamed.delete(session);
    }
  };

  #accessFor({ agent }: FromAgent): HostAccess {
    return { call: asAgent(this.call, agent), launch: this.launch.bind(this), list: () => this.list(agent) };
  }

  async launch(name: string | undefined, request: LaunchRequest & FromAgent, display = false): Promise<LiveStatus> {
    const output = display && name === undefined && !this.#remote ? this.displayOutput : undefined;
    if (display && !output) {
      const hint = "It needs an unnamed session on this machine, and a driver that was given --display-fd.";
      throw badInput("usage", "This session cannot be displayed.", hint);
    }
    if (this.#remote) return this.#remote.call("launch", { name, ...request });
    if (name !== undefined) return launchNamed(name, request);
    const live = await LiveSession.launch(request, agentRecorderFor(request.agent));
    if (output) live.display(output);
    const session = `${UNNAMED}${++this.#launches}`;
    this.#unnamed.set(session, live);
    return SESSION_METHODS.status.run(live, { session });
  }

  async list(agent?: AgentCall): Promise<ListedStatus[]> {
    if (this.#remote) return (await this.#remote.call("list", {})).sessions;
    const unnamed = [...this.#unnamed.keys()].map((session) => asAgent(this.call, agent)("status", { session }));
    return [...(await Promise.all(unnamed)), ...(await listNamed(agent))];
  }

  /** Stops the unnamed sessions. */
  async close(): Promise<void> {
    this.#remote?.close();
    const closings = [...this.#unnamed.values()].map((live) => live.close());
    // One failed recording must not cut short the stopping of the others.
    await Promise.allSettled(closings);
    await Promise.all(closings);
  }
}
