/** Starts a detached keeper. It inherits this process's folder, environment and sandbox. */

import { spawn } from "node:child_process";
import { cannotRun } from "../../base/errors.ts";
import { packagePath } from "../../package.ts";
import { ProcessTree } from "../../pty/process-tree.ts";
import type { LaunchRequest } from "../../session/contract.ts";
import type { LiveStatus } from "../caller.ts";
import { RpcClient } from "../rpc/client.ts";
import { SANDBOX_HINT } from "./files.ts";

/** Node flags that save memory, since there may be many keepers and each is mostly idle. */
const SMALL_FOOTPRINT_FLAGS = ["--max-semi-space-size=2", "--v8-pool-size=1"];

export async function spawnKeeper(name: string, request: LaunchRequest): Promise<LiveStatus> {
  const keeper = spawn(process.execPath, [...SMALL_FOOTPRINT_FLAGS, packagePath("dist", "keeper.cjs"), name], {
    detached: true,
    stdio: ["pipe", "pipe", "ignore"],
    // A new ProcessTree id lets `close` find a stuck keeper, and keeps it alive when the launcher's own session
    // closes.
    env: { ...process.env, ...new ProcessTree().environmentWithId({}) },
  });
  const client = new RpcClient(keeper.stdout, keeper.stdin);
  const failed = (cause: string) => {
    const message = `The session's keeper ${cause}. A sandbox may be ending background processes.`;
    client.fail(cannotRun("keeper_failed", message, SANDBOX_HINT));
  };
  keeper.on("error", (error) => failed(`could not start: ${error.message}`));
  keeper.on("close", (code, signal) => failed(`ended at once (${signal ?? `code ${code}`})`));
  const reply = client.call("launch", { name, ...request });
  keeper.stdin.on("error", () => {}).end();
  try {
    return (await reply) as LiveStatus;
  } finally {
    keeper.stdout.destroy();
    keeper.unref();
  }
}
