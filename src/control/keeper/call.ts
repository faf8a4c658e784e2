/** Calls a keeper. Each call opens its own connection, so closing that connection cancels the call. */

import { connect } from "node:net";
import { cannotRun, errnoOf, type TrecError } from "../../base/errors.ts";
import { didYouMean } from "../../base/suggest.ts";
import { RpcClient } from "../rpc/client.ts";
import {
  type KeeperFiles,
  keeperFiles,
  readRecord,
  SANDBOX_HINT,
  sessionNames,
  socketDenied,
  withShortPath,
} from "./files.ts";

/** The error for a name on whose socket no keeper listens. */
function noKeeperError(name: string, files: KeeperFiles): TrecError {
  if (readRecord(files)) {
    const hint = `Close it, or launch it again. If a sandbox ends background processes here, that will recur. ${SANDBOX_HINT}`;
    return cannotRun(
      "session_lost",
      `The session ${name} is gone: its keeper was killed, or its socket removed.`,
      hint,
    );
  }
  const names = sessionNames().filter((other) => other !== name);
  const others = names.length > 0 ? `The sessions are ${names.slice(0, 20).join(", ")}. ` : "";
  const hint = `${didYouMean(name, names) || others}Start it with "trec launch --name ${name} -- COMMAND".`;
  return cannotRun("no_session", `There is no session named ${name}.`, hint);
}

export async function callKeeper(
  name: string,
  method: string,
  params: unknown,
  signal?: AbortSignal,
): Promise<unknown> {
  const files = keeperFiles(name);
  let socket: ReturnType<typeof connect>;
  try {
    socket = withShortPath(files.socket, (path) => connect(path));
  } catch (error) {
    throw readRecord(files) ? error : noKeeperError(name, files);
  }
  const client = new RpcClient(socket, socket);
  const onClose = () => client.fail(noKeeperError(name, files));
  socket.on("close", onClose).on("error", (error) => {
    const isGone = ["ENOENT", "ECONNREFUSED", "ECONNRESET", "EPIPE"].includes(errnoOf(error) ?? "");
    if (!isGone) client.fail(socketDenied(error, files.socket));
  });
  try {
    return await client.call(method, params, signal);
  } finally {
    socket.off("close", onClose).destroy();
  }
}
