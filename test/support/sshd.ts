/** A throwaway sshd on loopback. Guard its users with `lacks("sshd", "ssh", "ssh-keygen")`. */

import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { run, start } from "./cli.ts";
import { scratch } from "./isolate.ts";
import { which } from "./programs.ts";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Logins get `variables`, which must set HOME. `ssh` is a command to which the host `box` is open, and `stranger` not. */
export async function startSshd(variables: Record<string, string>) {
  const [keys, bin, port] = [scratch(), scratch(), await freePort()];
  for (const key of ["host", "user"]) await run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", join(keys, key)]);
  const write = (path: string, lines: string[]) => writeFileSync(path, `${lines.join("\n")}\n`, { mode: 0o700 });
  const assignments = Object.entries({ CLAUDE_CONFIG_DIR: variables.HOME, CODEX_HOME: variables.HOME, ...variables });
  write(join(keys, "sshd_config"), [
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey ${keys}/host`,
    `AuthorizedKeysFile ${keys}/user.pub`,
    "StrictModes no\nPidFile none\nPasswordAuthentication no\nPermitUserRC no",
    `SetEnv ${assignments.map((pair) => pair.join("=")).join(" ")}`,
  ]);
  write(join(keys, "ssh_config"), [
    `Host stranger\nIdentityFile ${keys}/host`,
    `Host box\nIdentityFile ${keys}/user`,
    `Host *\nHostName 127.0.0.1\nPort ${port}\nUser ${userInfo().username}\nIdentitiesOnly yes\nIdentityAgent none`,
    `BatchMode yes\nStrictHostKeyChecking no\nUserKnownHostsFile ${keys}/known_hosts\nLogLevel ERROR`,
  ]);
  // ssh finds its settings through the password file, not through HOME.
  write(join(bin, "ssh"), ["#!/bin/sh", `exec ${which("ssh")} -F ${keys}/ssh_config "$@"`]);
  // As root, sshd insists on this folder.
  if (process.getuid?.() === 0) mkdirSync("/run/sshd", { recursive: true });
  const sshd = start([`${which("sshd")}`, "-D", "-e", "-f", join(keys, "sshd_config")]);
  while (!sshd.output.stderr.includes("Server listening")) await once(sshd.child.stderr, "data");
  return {
    ssh: join(bin, "ssh"),
    async stop() {
      sshd.child.kill();
      await sshd.done;
    },
  };
}
