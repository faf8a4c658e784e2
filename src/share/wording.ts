/** The messages that `share` and `daemon` print. */

import { describeSkipped } from "../agents/import/report.ts";
import type { TrecError } from "../base/errors.ts";
import { exact, plural } from "../base/plural.ts";
import { minute } from "../base/table.ts";
import type { Choices } from "../publish/content/choices.ts";
import { isTerminalId } from "../publish/content/event-ids.ts";
import { describeReport } from "../publish/redact/report.ts";
import { LONE_RECORDING } from "../trace/terminal-events.ts";
import type { LocalShare } from "./local.ts";
import type { Delta } from "./mirror.ts";
import type { Published } from "./publish.ts";

/** `configured` is how many patterns `config.toml` has. */
export function describeLocal(local: LocalShare, configured: number): string {
  const { header, report, skipped, choices, hasMissingFiles, unmatched } = local;
  const session =
    header.harness === LONE_RECORDING
      ? "Redacted the recording."
      : `Redacted ${header.harness} session ${header.sessionId}${header.cwd ? ` of ${header.cwd}` : ""}.`;
  const kept = hasMissingFiles && "Some of the session's files are gone. What was shared of them is kept.";
  const chosen = listChoices(choices, configured);
  const lasting = chosen && `Your choices hold for later shares too, until --reset: ${chosen}.`;
  return [session, describeReport(report), describeUnmatched(unmatched), describeSkipped(skipped), kept, lasting]
    .filter(Boolean)
    .join("\n");
}

export function describeUnmatched(texts: readonly string[] = []): string {
  const list = texts.map((text) => JSON.stringify(text)).join(", ");
  return list && `Found no ${list} to hide. Check the spelling.`;
}

/** Phrases with commas between, or nothing. `configured` is how many patterns `config.toml` has. */
export function listChoices(choices: Choices, configured: number): string {
  const { noTerminals, patterns, events, header, omissions, hidden, restored } = choices;
  const turns = omissions.filter(({ scope }) => scope === "turn").length;
  const omittedIds = [...choices.omittedIds, ...omissions.flatMap(({ id, scope }) => (scope === "turn" ? [] : id))];
  const others = events.filter(({ id }) => !isTerminalId(id));
  const edited = others.filter(({ edit }) => edit).length;
  const terminals = noTerminals ? 0 : omittedIds.filter(isTerminalId).length;
  const deleted = others.length - edited + omittedIds.filter((id) => !isTerminalId(id)).length;
  const dropped = patterns.length - configured;
  const phrases = [
    turns > 0 && `${plural(turns, "prompt")} left out`,
    hidden.length > 0 && `${plural(hidden.length, "text")} hidden`,
    restored.length > 0 && `${plural(restored.length, "finding")} restored`,
    deleted > 0 && `${plural(deleted, "event")} left out`,
    edited > 0 && `${plural(edited, "event")} edited`,
    header && "the header edited",
    noTerminals && "no terminals",
    terminals > 0 && `${plural(terminals, "terminal")} left out or edited`,
    dropped > 0 && `${plural(dropped, "pattern")} that config.toml no longer has`,
  ].filter(Boolean);
  return phrases.join(", ");
}

export function describeDelta({ added, changed, removed }: Delta): string {
  const more = [changed > 0 && `, changed ${exact(changed)}`, removed > 0 && `, removed ${exact(removed)}`];
  return `Added ${plural(added, "event")}${more.filter(Boolean).join("")}.`;
}

export function describePublished(published: Published): string {
  const { reused, added, changed, removed, live, otherLinks } = published;
  const hasUnchangedLinks = otherLinks.length > 0 && (!reused || changed + removed > 0);
  return [
    reused ? `This session already had a link. ${describeDelta(published)}` : `Uploaded ${plural(added, "event")}.`,
    hasUnchangedLinks && `Its other links keep all that they hold until you unshare them: ${otherLinks.join(" ")}`,
    published.stoppedEarlier && "The session's earlier link is no longer live.",
    live && "It is live: new events are published until the session ends.",
    describeAccess(published),
  ]
    .filter(Boolean)
    .join("\n");
}

export const describeExpiryChange = (published: Published) =>
  `Changed only the expiry. To update what the link holds, share again without --expires.\n${describeAccess(published)}`;

function describeAccess({ url, expiresAt, otherLinks, private: isPrivate }: Published): string {
  const readers = isPrivate ? "Only the server's members can find and read it" : "Anyone with the link can read it";
  return [
    isPrivate && otherLinks.length > 0 && `The session's other links may be public: see "trec shares".`,
    `${readers}${expiresAt ? ` until ${minute(expiresAt)}` : ""}. Delete it with: trec unshare ${url}`,
    isPrivate && 'To sign a browser in, run "trec login --browser".',
  ]
    .filter(Boolean)
    .join("\n");
}

/** How often progress is shown. A terminal redraws one line, but a log gets a new line each time. */
const INTERVAL_MS = { terminal: 100, log: 5000 };

/** Tells a person how an upload is going. */
export class UploadProgress {
  /** The server has taken some of the upload. */
  hasSent = false;
  readonly #notice: ((message: string) => void) | undefined;
  readonly #isTerminal: boolean;
  #shownAt = performance.now();

  /** Says nothing without `notice`. */
  constructor(notice: ((message: string) => void) | undefined) {
    this.#notice = notice;
    this.#isTerminal = notice !== undefined && process.stderr.isTTY;
  }

  show(events: number, total: number): void {
    if (!this.hasSent) this.#shownAt = performance.now();
    this.hasSent = true;
    if (performance.now() - this.#shownAt < INTERVAL_MS[this.#isTerminal ? "terminal" : "log"]) return;
    this.#shownAt = performance.now();
    const text = `Uploaded ${exact(events)} of ${plural(total, "event")}…`;
    if (this.#isTerminal) process.stderr.write(`\r${text}\x1b[K`);
    else this.#notice?.(text);
  }

  readonly onRetry = ({ message }: TrecError, waitMs: number): void => {
    this.clear();
    this.#notice?.(`${message} Trying again in ${(waitMs / 1000).toFixed(1)} s.`);
  };

  clear(): void {
    if (this.#isTerminal) process.stderr.write("\r\x1b[K");
  }
}
