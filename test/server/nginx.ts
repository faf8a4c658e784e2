/** Runs a real nginx with TLS on loopback, configured as docs/reference/hosting.md says. */

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { scratch } from "../support/isolate.ts";
import { until } from "./serve.ts";

const DOCS = readFileSync(join(import.meta.dirname, "../../docs/reference/hosting.md"), "utf8");
const [SITE = "", SIGN_ON_LOCATION = ""] = [...DOCS.matchAll(/```nginx\n([^`]+)```/g)].map(([, block]) => block);

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** Serves `upstream` under the path `/trec`. With `user`, nginx signs people in by a password. */
export async function startNginx(upstream: string, user?: { username: string; password: string }) {
  const folder = scratch();
  const [certificate, key, passwords, pid, config] = ["cert.pem", "key.pem", "passwords", "pid", "nginx.conf"].map(
    (name) => join(folder, name),
  ) as [string, string, string, string, string];
  const subject = ["-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1"];
  const newKey = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", key];
  execFileSync("openssl", ["req", "-x509", ...newKey, ...subject, "-out", certificate], { stdio: "ignore" });
  writeFileSync(passwords, user ? `${user.username}:{PLAIN}${user.password}\n` : "");

  const port = await freePort();
  const site = (user ? SITE.replace(/location \/ \{[^}]+\}/, () => SIGN_ON_LOCATION) : SITE)
    .replace("listen 443", `listen 127.0.0.1:${port}`)
    .replace(/(?<=ssl_certificate )[^;]+/, certificate)
    .replace(/(?<=ssl_certificate_key )[^;]+/, key)
    .replace(/(?<=auth_basic_user_file )[^;]+/, passwords)
    .replace("location / ", "location /trec/ ")
    .replace("http://127.0.0.1:7457", upstream);
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((use) => `${use}_temp_path ${folder};`);
  const main = `user ${userInfo().username}; daemon off; master_process off; pid ${pid}; events {}`;
  writeFileSync(config, `${main}\nhttp {\n${temporary.join("\n")}\n${site}}\n`);

  const nginx = spawn("nginx", ["-e", "stderr", "-p", folder, "-c", config], { stdio: ["ignore", "ignore", "pipe"] });
  let errors = "";
  nginx.stderr.on("data", (chunk) => (errors += chunk));
  const closed = once(nginx, "close");
  onTestFinished(async () => {
    nginx.kill();
    await closed;
  });
  // nginx writes the file once it listens.
  await until("nginx to start", () => existsSync(pid) || nginx.exitCode !== null);
  if (nginx.exitCode !== null) throw new Error(`nginx did not start: ${errors}`);
  return { url: `https://127.0.0.1:${port}/trec`, certificate };
}
