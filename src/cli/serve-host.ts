import { once } from "node:events";
import { Host } from "../control/host.ts";
import { connectSsh } from "../control/ssh.ts";
import type { Context } from "./command.ts";

/** Runs a server on stdio until `serve` resolves or a signal comes, and then stops its unnamed sessions. */
export async function serveHost(ssh: string | undefined, context: Context, serve: (host: Host) => Promise<unknown>) {
  const host = new Host(ssh === undefined ? undefined : connectSsh(ssh));
  const interruption = context.interruption();
  await Promise.race([serve(host), once(interruption, "abort")]).finally(() => host.close());
  interruption.throwIfAborted();
  process.stdin.destroy();
}
