/** The keeper process. It reads what to launch from stdin, and writes one reply to stdout. */

import { closeSync, readdirSync, readFileSync, writeSync } from "node:fs";
import { toTrecError } from "../../base/errors.ts";
import { native } from "../../pty/native.ts";
import { ownTreeId, storeIdInLimit } from "../../pty/process-tree.ts";
import type { LaunchRequest } from "../../session/contract.ts";
import { errorReply, type Reply } from "../rpc/messages.ts";
import { liveStatus } from "../session-handlers.ts";
import { Keeper } from "./keeper.ts";

/** Closes descriptors inherited from the launcher, whose locks and pipes would otherwise stay open with the session. */
function closeInherited(): void {
  for (const fd of readdirSync("/dev/fd").map(Number)) if (fd > 2 && native().isInherited(fd)) closeSync(fd);
}

async function start(): Promise<Reply> {
  const { id, params } = JSON.parse(readFileSync(0, "utf8")) as {
    id: number;
    params: LaunchRequest & { name: string };
  };
  try {
    closeInherited();
    // ProcessTree keeps its id in a resource limit. Replace an inherited id, or closing the trec session that
    // the launcher runs in would kill this keeper too.
    storeIdInLimit(0, ownTreeId() ?? "0");
    const { live } = await Keeper.start(params.name, params);
    // A long-lived process must not keep its launcher's folder from being unmounted.
    process.chdir("/");
    return { jsonrpc: "2.0", id, result: await liveStatus(live, { session: params.name }) };
  } catch (error) {
    return errorReply(id, toTrecError(error));
  }
}

void start().then((reply) => {
  try {
    writeSync(1, `${JSON.stringify(reply)}\n`);
  } catch {
    // The launcher has gone. The session keeps running.
  }
  if ("error" in reply) process.exit(1);
});
