/** `share --review`: shows the user each version of the share that they ask for, until they accept one or cancel. */

import * as z from "zod/mini";
import { badInput, cannotRun, toTrecError } from "../../base/errors.ts";
import { type NewChoices, NO_NEW_CHOICES } from "../../publish/content/new-choices.ts";
import { Findings } from "../../publish/redact/findings.ts";
import type { ReviewChoices, ReviewOutcome, ReviewPreview } from "../../viewer/review.ts";
import { runningUploader } from "../live/uploader.ts";
import { type PreparedShare, type PrepareOptions, prepareContent } from "../prepare.ts";
import { isPrivateSession } from "../privacy.ts";
import type { ShareSource } from "../source.ts";
import { listChoices } from "../wording.ts";
import { ReviewSite } from "./site.ts";

interface ReviewOptions {
  isLocal: boolean;
  isLive: boolean;
  makesPublic: boolean;
  notice(message: string): void;
}

const CHOICES: z.ZodMiniType<ReviewChoices> = z.strictObject({
  omit: z.array(z.strictObject({ id: z.string(), scope: z.enum(["turn", "event"]) })),
  hidden: z.array(z.string().check(z.regex(/\S/))),
  restored: z.array(z.string()),
  noTerminals: z.boolean(),
  labels: z.optional(z.record(z.string(), z.string())),
});
const NO_CHOICES: ReviewChoices = { omit: [], hidden: [], restored: [], noTerminals: false };
const ACCEPTANCE = z.object({ revision: z.number() });
const CANCELLED = "The review was cancelled. Nothing was sent, and none of its choices were kept.";

/** `Promise.withResolvers`, which Node 20 lacks. */
function deferred<T>() {
  let resolve!: (value: T) => void;
  let reject!: (reason: unknown) => void;
  const promise = new Promise<T>((...settlers) => {
    [resolve, reject] = settlers;
  });
  return { promise, resolve, reject };
}

export class Review {
  readonly #options: ReviewOptions;
  readonly #outcome = deferred<ReviewOutcome>();
  #site: ReviewSite | undefined;

  constructor(options: ReviewOptions) {
    this.#options = options;
  }

  /** Gives the very events that the user accepted, even if the session has grown since. Then call `finish` or `fail`. */
  async run(source: ShareSource, options: PrepareOptions, signal: AbortSignal): Promise<PreparedShare> {
    // Made before there is an address, so that a wrong flag is an error in the terminal.
    let latest = makeVersion(source, options, NO_CHOICES);
    const earlier = listChoices(latest.prepared.content.choices, options.settings.patterns?.length ?? 0);
    const notes = this.#notes(source.sessionId, earlier);
    let revision = 0;
    const preview = (): ReviewPreview => ({ ...latest.shown, revision, notes, isLocal: this.#options.isLocal });
    const decision = deferred<PreparedShare>();
    this.#site = new ReviewSite({
      // A page that is loaded again carries on where it was.
      start: () => ({ choices: latest.choices, preview: preview() }),
      preview(body) {
        latest = makeVersion(source, options, CHOICES.parse(body));
        revision++;
        return preview();
      },
      publish: (body) => {
        if (ACCEPTANCE.parse(body).revision !== revision) {
          throw badInput("stale_review", "Another tab has changed this review. Load the page again.", "");
        }
        decision.resolve(latest.prepared);
        return this.#outcome.promise;
      },
      cancel: () => {
        decision.reject(cannotRun("cancelled", CANCELLED, "Run the command again to start over."));
        return this.#outcome.promise;
      },
    });
    const url = await this.#site.listen();
    this.#options.notice(`Open this address to review the share. It works in one browser, and Ctrl-C cancels.\n${url}`);
    signal.throwIfAborted();
    signal.addEventListener("abort", () => decision.reject(signal.reason));
    return decision.promise;
  }

  /** Tells the page how it ended, and stops serving it. */
  async finish(outcome: ReviewOutcome): Promise<void> {
    this.#outcome.resolve(outcome);
    await this.#site?.close();
  }

  fail(thrown: unknown): Promise<void> {
    const { code, message } = toTrecError(thrown);
    return this.finish({ status: code === "cancelled" ? "cancelled" : "failed", detail: message });
  }

  #notes(sessionId: string, earlierChoices: string): string[] {
    const { isLocal, isLive, makesPublic } = this.#options;
    const isPrivate = isPrivateSession(sessionId) && !makesPublic;
    const readers = isPrivate
      ? "Only the server's members"
      : "Anyone with the link, unless the server keeps it private,";
    const notes = [isLocal ? "Nothing will be uploaded." : `${readers} will be able to read this page.`];
    if (runningUploader(sessionId) !== undefined)
      notes.push("The session is live already, and is still being published.");
    else if (isLive) notes.push("Later events will be published without a review.");
    if (earlierChoices) notes.push(`Already chosen: ${earlierChoices}.`);
    return notes;
  }
}

function makeVersion(source: ShareSource, options: PrepareOptions, choices: ReviewChoices) {
  const flags = options.added ?? NO_NEW_CHOICES;
  const added: NewChoices = {
    omit: { prompts: flags.omit.prompts, events: [...flags.omit.events, ...choices.omit] },
    hidden: [...flags.hidden, ...choices.hidden],
    restored: choices.restored,
    noTerminals: flags.noTerminals || choices.noTerminals,
  };
  const collected = new Findings();
  const prepared = prepareContent(source, {
    ...options,
    added,
    settings: { ...options.settings, findings: collected },
  });
  const events = [...prepared.content.events];
  // The redactor has also seen events that are not shared, as when it compares an edited trace with its session.
  const ids = new Set(["session", ...events.flatMap(({ id, kind }) => (kind === "omitted" ? [] : id))]);
  const findings = collected
    .list()
    .map((finding) => ({ ...finding, events: finding.events.filter((id) => ids.has(id)) }))
    .filter((finding) => finding.events.length > 0);
  const { header, skipped } = prepared.content;
  const content = { ...prepared.content, events };
  return { choices, prepared: { ...prepared, content }, shown: { header, events, skipped, findings } };
}
