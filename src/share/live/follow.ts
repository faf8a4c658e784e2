/** Keeps a share up to date until its session ends. It never creates a share, so a deleted one stays deleted. */

import { setTimeout as sleep } from "node:timers/promises";
import { chooseSession } from "../../agents/sessions/choose.ts";
import type { AgentSession } from "../../agents/sessions/find.ts";
import { cannotRun, type TrecError, toTrecError } from "../../base/errors.ts";
import { backOffMs, type ShareClient } from "../client.ts";
import { findShareOf, readHistory } from "../hosted.ts";
import { localLines, writeLocalShare } from "../local.ts";
import { Mirror } from "../mirror.ts";
import { prepareContent } from "../prepare.ts";
import { LIVE_LEASE_MS, type ShareInfo } from "../protocol.ts";
import { sessionSource } from "../source.ts";
import { SessionTail, settingsReader, type UploadSettings } from "./tail.ts";
import { runningUploader } from "./uploader.ts";

export interface FollowOptions {
  pollMs: number;
  /** How long to wait for more events after the session has ended. Its last lines follow the hook that ends it. */
  quietMs: number;
  /** How long to wait for more events from a session that has not ended. */
  idleMs: number;
  signal: AbortSignal;
  /** Aborts `signal` if this process is no longer the uploader, as when `TREC_HOME` was deleted. */
  checkClaim(): void;
  /** Called each time the share's `live` flag is renewed, and when `stuck` changes. */
  onShare(share: ShareInfo, stuck: string | undefined): void;
  log(message: string): void;
}

/** The codes of errors that a retry cannot cure. */
const FATAL = ["not_shared", "no_such_share", "bad_token", "not_owner", "insecure_server", "no_private_shares"];
const RENEW_MS = LIVE_LEASE_MS / 6;
/** A failure that may pass by itself, such as a dropped connection, is shown only after this many in a row. */
const FAILURES_TO_SHOW = 4;

export class Follower {
  share: ShareInfo | undefined;
  mirror: Mirror | undefined;
  readonly #client: ShareClient;
  readonly #readSettings: () => UploadSettings;
  #session: AgentSession;
  #tail: SessionTail | undefined;
  /** Why nothing is being published. */
  #stuck: string | undefined;
  #activeAt = performance.now();
  #renewedAt = Number.NEGATIVE_INFINITY;

  constructor(client: ShareClient, session: AgentSession) {
    this.#client = client;
    this.#session = session;
    this.#readSettings = settingsReader(session.id);
  }

  /** Does what `share` does for a session that has a link: writes the local files, and uploads what differs. */
  async once(signal: AbortSignal): Promise<void> {
    const mirror = await this.#find();
    const history = await this.#readHistory(mirror);
    const source = sessionSource(this.#locate());
    const { settings } = this.#readSettings();
    const { content, storeChoices } = prepareContent(source, { ...history, settings });
    storeChoices();
    const local = await writeLocalShare(content, signal);
    mirror.forget();
    const isOwn = (runningUploader(this.#session.id) ?? process.pid) === process.pid;
    await (isOwn ? mirror.replace(() => localLines(local)) : mirror.add(localLines(local)));
  }

  async follow(options: FollowOptions): Promise<"ended" | "idle"> {
    const { pollMs, quietMs, idleMs, signal, log } = options;
    for (let failures = 0, lastFailure = ""; ; ) {
      let waitMs = Math.min(pollMs, RENEW_MS);
      const startedAt = performance.now();
      try {
        await this.#step(options);
        const stillMs = startedAt - this.#activeAt;
        if (stillMs >= (this.#tail?.hasEnded ? Math.min(quietMs, idleMs) : idleMs)) {
          await this.once(signal);
          // The session may have been resumed meanwhile.
          if (!(await this.#read())) return this.#tail?.hasEnded ? "ended" : "idle";
        }
        const stuck = this.#tail?.hasLostTranscript ? "The session's transcript is gone." : undefined;
        if (failures > 0 || stuck !== this.#stuck) log(stuck ?? "Publishing again.");
        this.#setStuck(stuck, options);
        [failures, lastFailure] = [0, ""];
        waitMs -= performance.now() - startedAt;
      } catch (thrown) {
        const error = toTrecError(thrown);
        this.mirror?.forget();
        if (signal.aborted || FATAL.includes(error.code) || startedAt - this.#activeAt > 2 * idleMs) throw thrown;
        if (error.message !== lastFailure) log(`${error.message} Trying again.`);
        lastFailure = error.message;
        if (!error.details?.isTransient || failures >= FAILURES_TO_SHOW) this.#setStuck(reasonOf(error), options);
        waitMs = backOffMs(failures++, error);
      }
      await sleep(Math.max(waitMs, 0), undefined, { signal });
    }
  }

  async #step({ onShare, checkClaim, signal }: FollowOptions): Promise<void> {
    const mirror = await this.#find();
    // This request is also how the uploader of an idle session learns that its share was deleted.
    if (performance.now() - this.#renewedAt >= RENEW_MS) {
      this.share = await this.#client.change(mirror.id, { live: true });
      this.#renewedAt = performance.now();
      mirror.compare(this.share);
      onShare(this.share, this.#stuck);
    }
    // Only `once` compares the hosted share with the session, to find edits that were never stored as choices.
    if (!this.#readSettings().choices.hasSeenServer) await this.once(signal);
    await this.#read();
    checkClaim();
    signal.throwIfAborted();
    const tail = this.#tail;
    if (!tail?.hasStarted) return;
    if (mirror.isCurrent && tail.isIncremental) {
      const { lines, replaces } = tail.news();
      await mirror.update(() => lines, replaces);
    } else await mirror.replace(() => tail.all());
  }

  #setStuck(stuck: string | undefined, { onShare }: FollowOptions): void {
    if (stuck !== this.#stuck && this.share) onShare(this.share, stuck);
    this.#stuck = stuck;
  }

  /** Says whether the session has new events. */
  async #read(): Promise<boolean> {
    const hasTranscriptComeBack = this.#tail?.hasStarted && !this.#tail.isNative && this.#locate().transcript;
    const isSame = this.#tail?.settings === this.#readSettings() && !hasTranscriptComeBack;
    if (!isSame) this.#dropTail();
    if (!this.#tail) {
      const { earlier } = await this.#readHistory(await this.#find());
      this.#tail = new SessionTail(this.#locate(), this.#readSettings(), earlier);
    }
    try {
      const hasNews = this.#tail.read();
      if (hasNews && isSame) this.#activeAt = performance.now();
      return hasNews;
    } catch (error) {
      this.#dropTail();
      throw error;
    }
  }

  async #readHistory({ id }: Mirror) {
    return readHistory(this.#client, await this.#client.get(id), this.#session.id);
  }

  #dropTail(): void {
    this.#tail?.close();
    this.#tail = undefined;
    this.mirror?.forget();
  }

  /** Finds the session's files again: the native one may have appeared, or moved. */
  #locate(): AgentSession {
    this.#session = chooseSession({ nativeSessionId: this.#session.id, harness: this.#session.harness });
    return this.#session;
  }

  async #find(): Promise<Mirror> {
    this.share ??= await findShareOf(this.#client, this.#session.id, "trace");
    if (!this.share) {
      const message = `This token has no share of session ${this.#session.id} on ${this.#client.target.server}.`;
      throw cannotRun("not_shared", message, 'Start one with "trec share --live". The daemon never makes a share.');
    }
    this.mirror ??= new Mirror(this.#client, this.share.id);
    return this.mirror;
  }
}

/** A refusal's message starts with the server's address, for which a status line has no room. */
const reasonOf = ({ message }: TrecError) => message.replace(/^\S+ refused: /, "");
