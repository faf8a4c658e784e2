/** The user's choices, and the requests that keep the page in step with them. */

import type { ReviewChoices, ReviewOutcome, ReviewPreview } from "../../review.ts";
import type { ViewState } from "../trace/view-state.ts";

async function post<Reply>(action: string, body: object): Promise<Reply> {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(action, options).catch(() => {
    throw new Error("trec is no longer running. Look at its terminal.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export class ReviewState {
  readonly view: ViewState;
  choices: ReviewChoices = { omit: [], hidden: [], restored: [], noTerminals: false };
  preview: ReviewPreview | undefined;
  isBusy = false;
  problem: string | undefined;
  outcome: ReviewOutcome | undefined;
  onChange: () => void = () => {};
  /** The choices that `preview` was made with. */
  #applied = this.choices;

  constructor(view: ViewState) {
    this.view = view;
  }

  start(): Promise<void> {
    return this.#whileBusy(async () => {
      const { choices, preview } = await post<{ choices: ReviewChoices; preview: ReviewPreview }>("start", {});
      this.choices = this.#applied = choices;
      this.#show(preview);
    });
  }

  /** Changes that are made while a preview is being fetched go into the next one together. */
  change(changed: Partial<ReviewChoices>): void {
    if (this.outcome) return;
    this.choices = { ...this.choices, ...changed, labels: { ...this.choices.labels, ...changed.labels } };
    if (this.isBusy) this.onChange();
    else void this.#whileBusy(() => this.#catchUp());
  }

  decide(action: "publish" | "cancel"): Promise<void> {
    return this.#whileBusy(async () => {
      this.outcome = await post<ReviewOutcome>(action, { revision: this.preview?.revision });
    });
  }

  async #catchUp(): Promise<void> {
    while (this.choices !== this.#applied) {
      const { choices } = this;
      this.#show(await post<ReviewPreview>("preview", choices));
      this.#applied = choices;
    }
  }

  async #whileBusy(work: () => Promise<void>): Promise<void> {
    this.isBusy = true;
    this.problem = undefined;
    this.onChange();
    try {
      await work();
    } catch (error) {
      this.problem = (error as Error).message;
    }
    // The list of changes must never claim one that the page lacks.
    this.choices = this.#applied;
    this.isBusy = false;
    this.onChange();
  }

  #show(preview: ReviewPreview): void {
    const { header, events, skipped } = preview;
    const ids = new Set(events.map(({ id }) => id));
    const removed = this.preview?.events.flatMap(({ id }) => (ids.has(id) ? [] : id));
    this.preview = preview;
    this.view.receive({ header, events, removed, skipped, status: "ended" });
  }
}
