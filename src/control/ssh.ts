/** Reaches another machine's sessions through `ssh HOST trec driver`. SSH does all the authentication. */

import { spawn } from "node:child_process";
import { badInput, cannotRun, type TrecError } from "../base/errors.ts";
import type { Caller } from "./caller.ts";
import { RpcClient } from "./rpc/client.ts";

export interface Connection {
  call: Caller;
  /** Ends the connection, and with it the pending calls and the unnamed sessions. */
  close(): void;
}

const MAX_STDERR_LENGTH = 2000;
const COMMAND_NOT_FOUND = 127;

function lostConnection(host: string, code: number | null, stderr: string): TrecError {
  const said = stderr.trim() && ` It said: ${stderr.trim()}`;
  if (code === COMMAND_NOT_FOUND) {
    const hint = `Install trec there, so that "ssh ${host} trec --version" works.`;
    return cannotRun("ssh_failed", `${host} has no trec on the PATH of its SSH commands.${said}`, hint);
  }
  return cannotRun(
    "ssh_failed",
    `The connection to ${host} ended.${said}`,
    `Check that "ssh ${host} trec --version" works.`,
  );
}

export function connectSsh(host: string): Connection {
  // A leading dash would be read as one of ssh's options.
  if (!/^[^\s-]\S*$/.test(host)) throw badInput("usage", `${JSON.stringify(host)} is not a host.`, "Give [USER@]HOST.");
  const ssh = spawn("ssh", [host, "trec", "driver"]);
  const client = new RpcClient(ssh.stdout, ssh.stdin);
  let stderr = "";
  ssh.stderr.setEncoding("utf8").on("data", (text: string) => {
    stderr = (stderr + text).slice(-MAX_STDERR_LENGTH);
  });
  ssh.stdin.on("error", () => {});
  ssh.on("error", (error) =>
    client.fail(cannotRun("ssh_failed", `Cannot run ssh: ${error.message}.`, "Install OpenSSH.")),
  );
  ssh.on("close", (code) => client.fail(lostConnection(host, code, stderr)));
  return {
    call: client.call.bind(client) as Caller,
    close() {
      ssh.stdin.end();
      if (client.hasFailed) ssh.kill();
      // With ControlMaster, ssh's background process keeps these pipes open, which would keep Node running.
      ssh.stdout.destroy();
      ssh.stderr.destroy();
      ssh.unref();
    },
  };
}
