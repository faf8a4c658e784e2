/** Makes calls over one connection. */

import type { Readable, Writable } from "node:stream";
import { cannotRun } from "../../base/errors.ts";
import { LineSplitter } from "../../files/lines.ts";
import { errorFromReply, type Id, PROTOCOL, type Reply } from "./messages.ts";

/** Large enough for the biggest reply: a session's maximum raw output, in base64. */
const MAX_REPLY_BYTES = 500 * 1024 * 1024;

export class RpcClient {
  readonly #output: Writable;
  readonly #pending = new Map<Id, { resolve(result: unknown): void; reject(error: unknown): void }>();
  #lastId = 0;
  #failure: unknown;

  /** The caller must call `fail` when the streams end, with an error that says why they did. */
  constructor(input: Readable, output: Writable) {
    this.#output = output;
    const splitter = new LineSplitter({ maxBytes: MAX_REPLY_BYTES });
    input.on("data", (chunk: Buffer) => {
      for (const { bytes } of splitter.push(chunk)) this.#receive(bytes.toString());
    });
  }

  get hasFailed(): boolean {
    return this.#failure !== undefined;
  }

  /** Aborting `signal` rejects the call here. The server goes on with it until the connection ends. */
  async call(method: string, params: unknown, signal?: AbortSignal): Promise<unknown> {
    signal?.throwIfAborted();
    if (this.#failure) throw this.#failure;
    const id = ++this.#lastId;
    this.#output.write(`${JSON.stringify({ jsonrpc: "2.0", protocol: PROTOCOL, id, method, params })}\n`);
    const onAbort = () => this.#pending.get(id)?.reject(signal?.reason);
    signal?.addEventListener("abort", onAbort);
    try {
      return await new Promise((resolve, reject) => this.#pending.set(id, { resolve, reject }));
    } finally {
      signal?.removeEventListener("abort", onAbort);
    }
  }

  /** Rejects the pending calls, and all later ones. */
  fail(error: unknown): void {
    this.#failure ??= error;
    for (const { reject } of this.#pending.values()) reject(this.#failure);
    this.#pending.clear();
  }

  #receive(line: string): void {
    // A remote shell's start-up files may print before the driver does.
    const start = line.indexOf('{"jsonrpc"');
    if (start < 0) return;
    const reply = JSON.parse(line.slice(start)) as Reply;
    if ("method" in reply) {
      const hint = "Set RequestTTY to auto for this host in ssh's settings.";
      this.fail(cannotRun("ssh_failed", "The request came back, so a terminal is in the way of the connection.", hint));
      return;
    }
    const call = this.#pending.get(reply.id);
    this.#pending.delete(reply.id);
    if ("result" in reply) call?.resolve(reply.result);
    else if (call) call.reject(errorFromReply(reply.error));
    else this.fail(errorFromReply(reply.error));
  }
}
