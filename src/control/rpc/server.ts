/** Answers the requests of one connection. They run concurrently, so a pending wait delays no other call. */

import type { Readable } from "node:stream";
import { badInput, cannotRun, toTrecError } from "../../base/errors.ts";
import { type FileLine, LineSplitter } from "../../files/lines.ts";
import { STRING } from "../../session/options/option.ts";
import { checkParams } from "../method.ts";
import { errorReply, type Id, MAX_REQUEST_BYTES, PROTOCOL, type Reply } from "./messages.ts";

export type Dispatch = (method: string, params: unknown, signal?: AbortSignal) => Promise<unknown>;

/** The part of a writable stream that replies need. */
export interface ReplyOutput {
  readonly writable?: boolean;
  write(text: string): boolean;
  on(event: "drain" | "error", listener: () => void): unknown;
}

const MAX_PENDING_CALLS = 1024;
const SHAPE = 'Send one JSON object a line, such as {"jsonrpc":"2.0","id":1,"method":"list"}.';

const CANCEL_PARAMS = {
  type: "object",
  properties: { id: { anyOf: [STRING, { type: "number" }] } },
  required: ["id"],
} as const;

const connectionEnded = () =>
  cannotRun("cancelled", "The connection ended before the call did.", "Keep it open for the reply.");

function checkProtocol(protocol: unknown): void {
  if (protocol === undefined || protocol === PROTOCOL) return;
  throw cannotRun(
    "protocol_mismatch",
    `This trec speaks protocol ${JSON.stringify(protocol)}, but the one that it reached speaks ${PROTOCOL}.`,
    'Use the same version of trec on both sides. "trec close NAME" ends a session of any version.',
  );
}

export class RpcServer {
  /** Resolves when the input has ended. Calls may still be running. */
  readonly inputEnded: Promise<void>;
  readonly #input: Readable;
  readonly #output: ReplyOutput;
  readonly #dispatch: Dispatch;
  readonly #format: (reply: Reply | Reply[]) => string;
  /** The id of each running call, by what aborts it. */
  readonly #running = new Map<AbortController, unknown>();
  #isCancelled = false;
  /** trec's own clients never half-close, so when their input ends they are gone and their calls are cancelled. */
  #isOwnClient = false;
  readonly #pending = new Set<Promise<void>>();

  constructor(
    input: Readable,
    output: ReplyOutput,
    dispatch: Dispatch,
    format = (reply: Reply | Reply[]) => `${JSON.stringify(reply)}\n`,
  ) {
    this.#input = input;
    this.#output = output;
    this.#dispatch = dispatch;
    this.#format = format;
    const splitter = new LineSplitter({ maxBytes: MAX_REQUEST_BYTES });
    input.on("data", (chunk: Buffer) => {
      for (const line of splitter.push(chunk)) this.#receive(line);
    });
    output.on("drain", () => input.resume());
    output.on("error", () => this.cancel());
    this.inputEnded = new Promise((resolve) => {
      input.on("end", () => {
        for (const line of splitter.end()) this.#receive(line);
        resolve();
      });
      input.on("error", () => resolve()).on("close", resolve);
      output.on("error", () => resolve());
    });
  }

  /** Aborts the pending calls. A `send` skips its remaining steps. */
  cancel(): void {
    this.#isCancelled = true;
    for (const call of this.#running.keys()) call.abort(connectionEnded());
  }

  /** Lets the pending calls run for `graceMs` more, cancels the rest, and resolves once each has had its reply. */
  async finish(graceMs: number): Promise<void> {
    const timer = setTimeout(() => this.cancel(), this.#isOwnClient ? 0 : graceMs);
    await Promise.all(this.#pending);
    clearTimeout(timer);
  }

  #receive({ bytes, oversized }: FileLine): void {
    const text = bytes.toString();
    if (!oversized && text.trim() === "") return;
    const call = Promise.resolve(this.#answerLine(text, oversized)).then((reply) => {
      this.#pending.delete(call);
      // Backpressure: stop reading requests until the client has read the replies.
      if (reply && this.#output.writable !== false && !this.#output.write(this.#format(reply))) this.#input.pause();
    });
    this.#pending.add(call);
  }

  #answerLine(text: string, oversized: boolean): Reply | Promise<Reply | Reply[] | undefined> {
    if (oversized) {
      const message = `The message is larger than ${MAX_REQUEST_BYTES / 2 ** 20} MiB.`;
      return errorReply(null, badInput("bad_request", message, "Send long input in several calls."));
    }
    let message: unknown;
    try {
      message = JSON.parse(text);
    } catch {
      // JSON.parse's message is not passed on, because it quotes the line, which may hold a secret.
      return errorReply(null, badInput("bad_message", "The message is not valid JSON.", SHAPE));
    }
    const isBatch = Array.isArray(message) && message.length > 0 && message.length <= MAX_PENDING_CALLS;
    return isBatch ? this.#answerBatch(message as unknown[]) : this.#answer(message);
  }

  async #answerBatch(requests: unknown[]): Promise<Reply[] | undefined> {
    const replies = (await Promise.all(requests.map((each) => this.#answer(each)))).filter(
      (reply) => reply !== undefined,
    );
    return replies.length > 0 ? replies : undefined;
  }

  /** A request with no id is a notification, and gets no reply. */
  async #answer(request: unknown): Promise<Reply | undefined> {
    const { jsonrpc, id, method, params = {}, protocol } = Object(request) as Record<string, unknown>;
    const isId = typeof id === "string" || typeof id === "number" || id === null;
    const replyId = isId ? (id as Id) : null;
    if (jsonrpc !== "2.0" || typeof method !== "string" || !(isId || id === undefined)) {
      return errorReply(replyId, badInput("bad_request", "The message is not a JSON-RPC 2.0 request.", SHAPE));
    }
    try {
      checkProtocol(protocol);
      this.#isOwnClient ||= protocol !== undefined;
      const result = method === "cancel" ? this.#cancelCall(params) : await this.#run(id, method, params);
      return isId ? { jsonrpc: "2.0", id: replyId, result } : undefined;
    } catch (error) {
      return isId ? errorReply(replyId, toTrecError(error)) : undefined;
    }
  }

  async #run(id: unknown, method: string, params: unknown): Promise<unknown> {
    if (this.#pending.size >= MAX_PENDING_CALLS) {
      throw cannotRun("busy", `${MAX_PENDING_CALLS} calls are pending already.`, "Wait for their replies.");
    }
    const call = new AbortController();
    if (this.#isCancelled) call.abort(connectionEnded());
    this.#running.set(call, id);
    try {
      return await this.#dispatch(method, params, call.signal);
    } finally {
      this.#running.delete(call);
    }
  }

  /** The `cancel` method. A call that has ended already is no error, since the client cannot know that in time. */
  #cancelCall(params: unknown): object {
    checkParams("cancel", CANCEL_PARAMS, params);
    const reason = cannotRun("cancelled", "The client cancelled the call.", "Any steps before that were sent.");
    for (const [call, id] of this.#running) if (id === (params as { id: Id }).id) call.abort(reason);
    return {};
  }
}
