/** A keeper is the process of one named session. It runs the program, and serves the methods on a Unix socket. */

import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer, type Server, type Socket } from "node:net";
import { dirname } from "node:path";
import { cannotRun } from "../../base/errors.ts";
import { FATAL_SIGNALS } from "../../base/signals.ts";
import { checkRuntimeFolder } from "../../home/runtime.ts";
import { ownTreeId } from "../../pty/process-tree.ts";
import type { FromAgent, LaunchRequest } from "../../session/contract.ts";
import { LiveSession } from "../../session/live-session.ts";
import { callChecker } from "../method.ts";
import { RpcServer } from "../rpc/server.ts";
import { callSession } from "../session-handlers.ts";
import { SESSION_METHODS } from "../session-methods.ts";
import { type KeeperFiles, keeperFiles, socketDenied, withShortPath } from "./files.ts";
import { NameLock } from "./name-lock.ts";

/** How long the screen and status of a program that has ended are kept. */
const KEEP_AFTER_EXIT_MS = 60 * 60 * 1000;
/** How long an ending keeper waits for clients to read their last replies. */
const LAST_REPLIES_MS = 1000;

/**
 * The record file is polled. Watching it would use up one of the user's few inotify instances, and race with `rm -r`.
 */
const CHECK_FILES_MS = 1000;

const checkCall = callChecker(SESSION_METHODS);

async function listen(socket: string): Promise<Server> {
  // A client may half-close after its request, and still read the reply.
  const server = createServer({ allowHalfOpen: true });
  const umask = process.umask(0o177);
  try {
    await once(
      withShortPath(socket, (path) => server.listen(path)),
      "listening",
    );
  } catch (error) {
    throw socketDenied(error, socket);
  } finally {
    process.umask(umask);
  }
  return server;
}

export class Keeper {
  readonly live: LiveSession;
  readonly #files: KeeperFiles;
  #lock: NameLock;
  #server: Server;
  readonly #clients = new Map<Socket, RpcServer>();
  #isEnding = false;

  private constructor(live: LiveSession, files: KeeperFiles, lock: NameLock, server: Server) {
    this.live = live;
    this.#lock = lock;
    this.#files = files;
    this.#server = this.#accept(server);
    const { program } = live;
    void program
      .until(() => program.exit ?? undefined, Number.POSITIVE_INFINITY)
      .then(() => setTimeout(() => program.stop().then(() => this.#end()), KEEP_AFTER_EXIT_MS));
    for (const signal of FATAL_SIGNALS) {
      // The record stays, so that `list` and `status` can say what became of the session.
      process.on(signal, () => program.stop().then(() => process.exit()));
    }
  }

  static async start(name: string, request: LaunchRequest & FromAgent): Promise<Keeper> {
    const files = keeperFiles(name, { create: true });
    const lock = await NameLock.take(files);
    if (!lock) {
      const hint = `Choose another name, or end that session with "trec close ${name}".`;
      throw cannotRun("name_taken", `A session named ${name} is running already.`, hint);
    }
    try {
      const server = await listen(files.socket);
      const makeRecorder =
        request.agent && (await import("../../agents/terminals/recorder.ts")).agentRecorderFor(request.agent, name);
      const keeper = new Keeper(await LiveSession.launch(request, makeRecorder), files, lock, server);
      await keeper.#publish();
      keeper.#watchFiles();
      return keeper;
    } catch (error) {
      lock.release();
      throw error;
    }
  }

  #accept(server: Server): Server {
    return server.on("connection", (socket) => this.#serve(socket)).on("error", () => {});
  }

  async #publish(): Promise<void> {
    const { command, cwd, startedAt } = await this.live.status();
    this.#lock.publish({ version: 1, keeperPid: process.pid, command, cwd, startedAt, mark: ownTreeId() });
  }

  /**
   * If the record file is deleted, the session cannot be listed or closed. So the keeper restores the file, or ends.
   */
  #watchFiles(): void {
    setTimeout(async () => {
      if (this.#isEnding) return;
      if (this.#lock.isHeld || (await this.#restoreFiles().catch(() => false))) return this.#watchFiles();
      await this.live.close().catch(() => {});
      this.#end();
    }, CHECK_FILES_MS);
  }

  /** Recreates the record and the socket. False if the name is taken, or the runtime folder's parent is gone too. */
  async #restoreFiles(): Promise<boolean> {
    const folder = dirname(this.#files.record);
    if (!existsSync(dirname(folder))) return false;
    checkRuntimeFolder(folder, { create: true });
    const lock = await NameLock.take(this.#files);
    if (!lock) return false;
    this.#lock.release();
    this.#lock = lock;
    // Closing a server deletes the file at its socket's path, so the old one is closed before the new one listens.
    this.#server.close();
    this.#server = this.#accept(await listen(this.#files.socket));
    await this.#publish();
    return true;
  }

  #serve(socket: Socket): void {
    const rpc = new RpcServer(socket, socket, (name, params, signal) => this.#dispatch(name, params, signal));
    this.#clients.set(socket, rpc);
    socket.on("close", () => {
      this.#clients.delete(socket);
      rpc.cancel();
    });
    void rpc.inputEnded.then(async () => {
      // A write fails, and so closes the socket, if the client has gone. It succeeds if the client only half-closed.
      if (socket.writable) socket.write("\n");
      await rpc.finish(KEEP_AFTER_EXIT_MS);
      socket.end();
    });
  }

  async #dispatch(name: string, params: unknown, signal?: AbortSignal): Promise<unknown> {
    checkCall(name, params);
    try {
      return await callSession(this.live, name, params as FromAgent, signal);
    } finally {
      if (this.live.program.isStopped && name === "close") this.#end();
    }
  }

  /** Ends the process. The name is freed first, so that it can be launched again as soon as `close` has returned. */
  #end(): void {
    if (this.#isEnding) return;
    this.#isEnding = true;
    this.#lock.release();
    const lastReplies = [...this.#clients].map(async ([socket, rpc]) => {
      await rpc.finish(0);
      await new Promise<void>((resolve) => socket.end(resolve));
    });
    // The server is not closed, because that would remove the socket file, which may by now be the next keeper's.
    void Promise.all(lastReplies).then(() => process.exit());
    setTimeout(() => process.exit(), LAST_REPLIES_MS);
  }
}
