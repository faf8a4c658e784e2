import { callingAgent } from "../agents/terminals/caller.ts";
import { asAgent } from "../control/as-agent.ts";
import { namedSessions } from "../control/named-sessions.ts";
import { remoteControls } from "../control/remote-controls.ts";
import { connectSsh } from "../control/ssh.ts";
import { Session } from "./session.ts";

export interface ConnectOptions {
  /** `[USER@]HOST`, for a session on another machine. */
  ssh?: string;
}

/** Connects to a named session. Disposing of the result disconnects and leaves it running; `close` ends it. */
export async function connect(name: string, { ssh }: ConnectOptions = {}): Promise<Session> {
  const connection = ssh === undefined ? undefined : connectSsh(ssh);
  const controls = remoteControls(connection?.call ?? asAgent(namedSessions, callingAgent()), name);
  const release = async () => connection?.close();
  await controls.status().catch(async (error) => {
    await release();
    throw error;
  });
  return new Session({ ...controls, close: (request) => controls.close(request).finally(release) }, release);
}
