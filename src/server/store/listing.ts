/**
 * Lists and searches the shares that a member may find: the private ones, and their own. Titles are read from the
 * entries each time, so there is no copy to erase when an event is taken out.
 */

import { setImmediate } from "node:timers/promises";
import type { TraceEvent, TraceHeader } from "../../trace/schema.ts";
import { eventProblem, HEADER_SHAPE, shapeProblem } from "../../trace/shapes.ts";
import { headline, summarize } from "../../trace/summary.ts";
import { stripEscapes } from "../../viewer/escapes.ts";
import type { Listing, ListingItem } from "../../viewer/listing.ts";
import { harnessName, sessionName } from "../../viewer/wording.ts";
import type { Queries } from "./database.ts";
import { readFirstEvent, readMeta, readPromptsAndTitles } from "./entries.ts";
import { describeShare, hasExpired, type Share } from "./shares.ts";

const PAGE_SHARES = 50;
/** A request ends after looking at this many shares, or after this long. Its `next` says where to go on. */
const MAX_SEARCHED_SHARES = 500;
const SEARCH_MS = 500;
/** How many characters an excerpt has before the match, and in all. */
const EXCERPT = { before: 30, length: 160 };

interface ShareSearch {
  /** The member's token, if they have one. */
  tokenId: string | undefined;
  /** Each of its words must occur, in any letter case. */
  search: string;
  before: number | undefined;
}

export async function searchShares(queries: Queries, request: ShareSearch): Promise<Omit<Listing, "member">> {
  const { tokenId = "", search, before = Number.MAX_SAFE_INTEGER } = request;
  const words = search.toLowerCase().normalize().split(/\s+/).filter(Boolean);
  const candidates = await queries
    .selectFrom("hosted_shares")
    .innerJoin("tokens", "tokens.id", "token_id")
    .selectAll("hosted_shares")
    .select("tokens.name as owner")
    .where((where) => where.or([where("is_private", "=", 1), where("token_id", "=", tokenId)]))
    .where("number", "<", before)
    .orderBy("number", "desc")
    .limit(MAX_SEARCHED_SHARES + 1)
    .execute();

  const shares: ListingItem[] = [];
  const deadline = performance.now() + SEARCH_MS;
  for (const [index, share] of candidates.entries()) {
    const isOutOfTime = index > 0 && performance.now() > deadline;
    if (shares.length === PAGE_SHARES || index === MAX_SEARCHED_SHARES || isOutOfTime) {
      return { shares, next: share.number + 1 };
    }
    if (hasExpired(share)) continue;
    const { title, context, prompts } = await readSubject(queries, share);
    const match = matchWords(words, [title, ...context, share.owner, share.key ?? ""], prompts);
    if (match) {
      const { id, events, live, createdAt, expiresAt, private: isPrivate } = describeShare(share);
      const access = { owner: share.owner, own: share.token_id === tokenId, private: isPrivate };
      shares.push({ id, title, context, ...access, live, events, createdAt, expiresAt, ...match });
    }
    // SQLite answers without a turn of the event loop, which other requests need.
    await setImmediate();
  }
  return { shares, next: null };
}

const plainText = (text: string) => stripEscapes(text).normalize();

/** What a share is about. Its entries are whatever was uploaded, so those of the wrong shape are passed over. */
async function readSubject(queries: Queries, share: Share) {
  const isRecording = share.kind === "recording";
  const bodies = await (isRecording ? readFirstEvent : readPromptsAndTitles)(queries, share);
  const events: TraceEvent[] = bodies.map((body) => JSON.parse(body)).filter((event) => !eventProblem(event));
  const shown = (text: string) => headline(plainText(text));
  if (isRecording) {
    const name = events.find((event) => event.kind === "terminal")?.name;
    return { title: shown(name ?? "") || "Untitled", context: ["Terminal recording"], prompts: [] };
  }
  const { session } = await readMeta(queries, share);
  const header = shapeProblem(HEADER_SHAPE, session) ? undefined : (session as TraceHeader);
  const context = header ? [harnessName(header), header.gitBranch, header.cwd] : [];
  return {
    title: shown(summarize(events).title ?? "") || shown(header ? sessionName(header) : "Agent session"),
    context: context.map((fact) => shown(fact ?? "")).filter(Boolean),
    prompts: events.flatMap((event) => (event.kind === "prompt" && !event.agent ? event.text : [])),
  };
}

/** Undefined unless each word is in one of the labels or in a prompt. */
function matchWords(words: string[], labels: string[], prompts: string[]): { excerpt?: string } | undefined {
  const labelText = labels.join("\n").toLowerCase();
  const [first, ...others] = words.filter((word) => !labelText.includes(word));
  if (first === undefined) return {};
  const promptText = plainText(prompts.join(" ")).replace(/\s+/g, " ");
  const lowerCase = promptText.toLowerCase();
  if (![first, ...others].every((word) => lowerCase.includes(word))) return undefined;
  const start = Math.max(0, lowerCase.indexOf(first) - EXCERPT.before);
  const end = start + EXCERPT.length;
  return { excerpt: `${start > 0 ? "…" : ""}${promptText.slice(start, end)}${end < promptText.length ? "…" : ""}` };
}
