/** A throwaway PostgreSQL that listens only on a socket in its own folder. Guard its users with `lacks("initdb")`. */

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import pg from "pg";
import { until } from "./serve.ts";

export interface Postgres {
  /** The URL of a new, empty database. */
  createDatabase(): Promise<string>;
  /** Where its files are. */
  dataFolder: string;
  /** Starts a PgBouncer in front of it, with default settings but for `poolMode`. Gives a database's URL through that. */
  startPooler(poolMode?: string): Promise<(url: string) => string>;
  stop(): Promise<void>;
}

export async function query(url: string, sql: string): Promise<Record<string, unknown>[]> {
  const client = new pg.Client(url);
  try {
    await client.connect();
    return (await client.query(sql)).rows;
  } finally {
    await client.end();
  }
}

export async function startPostgres(): Promise<Postgres> {
  // Not in the scratch root: PostgreSQL refuses to run as root, and no other user can enter that.
  const folder = mkdtempSync("/tmp/trec-pg-");
  const idOf = (flag: string) => Number(execFileSync("id", [flag, "nobody"]));
  const user = process.getuid?.() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : undefined;
  if (user) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder, env: { PATH: process.env.PATH } };
  // A linguistic collation, as most real databases have, would put ids in the wrong order.
  const locale = ["--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en"];
  execFileSync("initdb", ["--no-sync", "--auth=trust", "--username=trec", ...locale, "data"], options);
  const flags = ["-D", "data", "-k", folder, "-c", "listen_addresses=", "-c", "fsync=off"];
  const stops: (() => Promise<unknown>)[] = [];
  function launch(program: string, args: string[], signal: NodeJS.Signals): void {
    const child = spawn(program, args, { ...options, stdio: "ignore" });
    const exited = once(child, "exit");
    stops.unshift(() => {
      child.kill(signal);
      return exited;
    });
  }
  launch("postgres", flags, "SIGINT");
  const urlOf = (name: string) => `postgres://trec@/${name}?host=${folder}`;
  await until("PostgreSQL to start", () => query(urlOf("postgres"), "select 1").catch(() => undefined));

  let count = 0;
  return {
    async createDatabase() {
      const name = `test${++count}`;
      await query(urlOf("postgres"), `create database ${name}`);
      return urlOf(name);
    },
    dataFolder: `${folder}/data`,
    async startPooler(poolMode) {
      const own = `${folder}/pooler${++count}`;
      mkdirSync(own);
      if (user) chownSync(own, user.uid, user.gid);
      writeFileSync(`${own}/users`, '"trec" ""\n');
      const access = [
        `unix_socket_dir = ${own}`,
        "listen_port = 5432",
        "auth_type = trust",
        `auth_file = ${own}/users`,
      ];
      const mode = poolMode ? [`pool_mode = ${poolMode}`] : [];
      writeFileSync(`${own}/ini`, ["[databases]", `* = host=${folder}`, "[pgbouncer]", ...access, ...mode].join("\n"));
      launch("pgbouncer", [`${own}/ini`], "SIGTERM");
      const pooled = (url: string) => url.replace(folder, own);
      await until("PgBouncer to start", () => query(pooled(urlOf("postgres")), "select 1").catch(() => undefined));
      return pooled;
    },
    async stop() {
      for (const stop of stops) await stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
