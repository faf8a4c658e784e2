/** The trace page on a server. It fetches the share's stored events in pages, and then streams new ones. */

import type { TraceEvent } from "../../../trace/schema.ts";
import { type Changes, type FeedUpdate, PING_MS } from "../../feed.ts";
import { mountTrace } from "../trace/mount.tsx";

const SHARE_ID = location.pathname.split("/").at(-1);
/** Relative, since a proxy may serve all of this under a path. */
const API = `../api/v1/shares/${SHARE_ID}`;
const DOWNLOADS = [
  { label: "JSON", href: `${SHARE_ID}/trace.json` },
  { label: "Markdown", href: `${SHARE_ID}/trace.md` },
];
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 5000;

/** Resolves once the share is gone. Until then it connects again after any failure, from where it was. */
async function followShare(update: (update: FeedUpdate) => void): Promise<void> {
  /** The query that asks for what comes next. */
  let progress = "after=0";
  let shownIds = new Set<string>();
  /** After a reset: events on the page that the server has not sent again. They stay until it has sent everything. */
  let staleIds = new Set<string>();
  let retryMs = FIRST_RETRY_MS;
  /** Whether all of an ended share has arrived. Losing the server is then not reported. */
  let isWhole = false;

  function take({ entries, cursor, mark, reset, more, live, stuck }: Changes): void {
    if (reset) [staleIds, shownIds] = [new Set([...staleIds, ...shownIds]), new Set()];
    const news = { events: [] as TraceEvent[], removed: [] as string[] };
    for (const entry of entries) {
      if ("id" in entry) news.events.push(entry);
      else if ("remove" in entry) news.removed.push(entry.remove);
      else update({ header: entry.meta.session, skipped: entry.meta.skipped });
    }
    for (const { id } of news.events) {
      shownIds.add(id);
      staleIds.delete(id);
    }
    if (!more) [news.removed, staleIds] = [[...news.removed, ...staleIds], new Set()];
    progress = `after=${cursor}&mark=${mark}`;
    isWhole = !more && !live;
    update({ ...news, stuck, status: more ? undefined : live ? "live" : "ended" });
  }

  /** Returns false if the share is gone, or this reader may not read it. */
  async function catchUp(): Promise<boolean> {
    for (let more = true; more; ) {
      const response = await fetch(`${API}/changes?${progress}`, { signal: AbortSignal.timeout(120_000) });
      const body = await response.json();
      // A proxy's own 404 says nothing about the share.
      if (body.error?.code === "no_such_share") return false;
      if (!response.ok) throw new Error(`The server answered ${response.status}.`);
      take(body);
      more = body.more;
    }
    return true;
  }

  /** Resolves when the server ends the stream or the tab is hidden, and rejects when the stream breaks or falls silent. */
  function listen(): Promise<unknown> {
    const source = new EventSource(`${API}/stream?${progress}`);
    const done = new AbortController();
    let silence: ReturnType<typeof setTimeout> | undefined;
    return new Promise((resolve, reject) => {
      const heard = () => {
        clearTimeout(silence);
        silence = setTimeout(reject, 3 * PING_MS);
      };
      heard();
      source.addEventListener("ping", heard);
      source.addEventListener("error", reject);
      source.addEventListener("deleted", resolve);
      source.addEventListener("reconnect", resolve);
      source.addEventListener("message", ({ data }) => {
        heard();
        retryMs = FIRST_RETRY_MS;
        take(JSON.parse(data));
      });
      document.addEventListener("visibilitychange", resolve, { signal: done.signal });
    }).finally(() => {
      clearTimeout(silence);
      source.close();
      done.abort();
    });
  }

  update({ downloads: DOWNLOADS });
  for (;;) {
    try {
      if (!(await catchUp())) return update({ status: "deleted" });
      // Hidden tabs close their stream, because HTTP/1.1 allows a browser only six connections to a server.
      await (document.hidden ? shown() : listen());
    } catch {
      if (!isWhole) update({ status: "reconnecting" });
      await new Promise((resolve) => setTimeout(resolve, retryMs * (0.5 + Math.random() / 2)));
      retryMs = Math.min(2 * retryMs, LAST_RETRY_MS);
    }
  }
}

const shown = () => new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));

mountTrace(followShare);
