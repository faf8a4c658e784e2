/** Starts the trace page on any feed of events. */

import "../shared/tokens.css";
import "../shared/controls.css";
import "./styles/toolbar.css";
import "./styles/layout.css";
import "./styles/outline.css";
import "./styles/summary.css";
import "./styles/rows.css";
import "./styles/folds.css";
import "./styles/prose.css";
import "./styles/code.css";
import { render } from "preact";
import type { Feed } from "../../feed.ts";
import { App } from "./app.tsx";
import { ViewState } from "./view-state.ts";

/** Takes over `#app`, the keyboard and the address's fragment. Call it once. */
export async function mountTrace(feed: Feed, view = new ViewState()): Promise<void> {
  render(<App view={view} />, document.getElementById("app") as HTMLElement);
  try {
    await feed((update) => view.receive(update));
  } catch (error) {
    view.receive({ status: "failed" });
    console.error(error);
  }
}
