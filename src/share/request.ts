/** Makes one request to a server, and turns each failure into an error for the user. It follows no redirect. */

import type { IncomingMessage } from "node:http";
import { gzipSync } from "node:zlib";
import { cannotRun, errnoOf, type TrecError } from "../base/errors.ts";
import { isObject, parseObject } from "../base/json.ts";
import { isLoopback, requirePrivateRoute } from "./address.ts";
import { API_PATH } from "./protocol.ts";
import type { ServerTarget } from "./target.ts";

export interface ApiCall {
  method: "GET" | "POST" | "PATCH" | "DELETE";
  /** The path after `/api/v1`. */
  path: string;
  /** An object is sent as JSON, and a buffer as JSON lines. */
  body?: object | Buffer;
}

/** A request fails after this long with no traffic. */
const TIMEOUT_MS = 30_000;
const MAX_REPLY_BYTES = 64 * 1024 * 1024;
const COMPRESS_FROM_BYTES = 4096;

export async function request(target: ServerTarget, call: ApiCall, signal?: AbortSignal): Promise<object> {
  const { server } = target;
  requirePrivateRoute(server);
  const chunks: Buffer[] = [];
  let response: IncomingMessage;
  try {
    response = await send(target, call, signal);
    let bytes = 0;
    for await (const chunk of response) {
      bytes += chunk.length;
      if (bytes > MAX_REPLY_BYTES) break;
      chunks.push(chunk);
    }
  } catch (error) {
    // An abort by timeout means that the server did not answer. Any other abort came from the caller.
    if (signal?.reason?.name === "TimeoutError") throw unreachable(server, new Error("no answer in time"));
    signal?.throwIfAborted();
    throw unreachable(server, error);
  }
  const { statusCode: status = 0, headers } = response;
  const value = parseObject(Buffer.concat(chunks).toString());
  if (status === 200 && value) return value;

  const wait = headers["retry-after"] ?? "";
  const retryAfterMs = (/^\d+$/.test(wait) ? Number(wait) * 1000 : Date.parse(wait) - Date.now()) || undefined;
  const isTransient = [408, 429, 500, 502, 503, 504].includes(status);
  const details = { server, status, ...(isTransient && { isTransient, retryAfterMs }) };
  if (status >= 300 && status < 400) {
    const message = `${server} answered with a redirect, which a token is never sent along.`;
    throw cannotRun("redirected", message, "Give the server's final address with --server.", details);
  }
  if (isObject(value?.error) && typeof value.error.code === "string") {
    const { code, message, hint } = value.error;
    throw cannotRun(code, `${server} refused: ${String(message).slice(0, 500)}`, String(hint).slice(0, 500), details);
  }
  const hint = "Check the address, and that the server and any proxy in front of it are up.";
  throw cannotRun("bad_reply", `${server} answered with status ${status}, and not as trec does.`, hint, details);
}

function send({ server, token }: ServerTarget, { method, path, body }: ApiCall, signal?: AbortSignal) {
  const headers: Record<string, string> = { Authorization: `Bearer ${token}` };
  let data = Buffer.isBuffer(body) ? body : body && Buffer.from(JSON.stringify(body));
  if (data) headers["Content-Type"] = data === body ? "application/x-ndjson" : "application/json";
  // Plain HTTP is used only on loopback, where compressing costs more time than it saves.
  const isTls = server.startsWith("https:");
  if (data && data.length >= COMPRESS_FROM_BYTES && isTls) {
    data = gzipSync(data, { level: 3 });
    headers["Content-Encoding"] = "gzip";
  }
  const transport = isTls ? process.getBuiltinModule("node:https") : process.getBuiltinModule("node:http");
  return new Promise<IncomingMessage>((resolve, reject) => {
    const options = { method, headers, signal, timeout: TIMEOUT_MS };
    const outgoing = transport.request(`${server}/${API_PATH}${path}`, options, resolve);
    outgoing.on("timeout", () => outgoing.destroy(new Error(`no answer in ${TIMEOUT_MS / 1000} s`)));
    outgoing.on("error", reject).end(data);
  });
}

const CAUSES: Record<string, string> = {
  ECONNREFUSED: "nothing listens there",
  ECONNRESET: "the connection was dropped",
  ENOTFOUND: "its name is not known",
  EPERM: "the connection is not permitted",
  EPROTO: "it does not speak TLS",
};

function unreachable(server: string, error: unknown): TrecError {
  const errno = errnoOf(error) ?? "";
  const hint = /CERT|SIGNATURE/.test(errno)
    ? "If the server's certificate is from a private authority, name that in NODE_EXTRA_CA_CERTS."
    : isLoopback(server)
      ? 'Start a server with "trec serve", or choose another with --server URL.'
      : "Check the address and the network, or choose another server with --server URL.";
  const message = `Cannot reach ${server}: ${CAUSES[errno] ?? ((error as Error).message || errno)}.`;
  return cannotRun("unreachable", message, hint, { server, errno, isTransient: true });
}
