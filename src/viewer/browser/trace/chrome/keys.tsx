/** The keyboard shortcuts. One table drives both the keys and their help. */

import { Fragment } from "preact";
import { toggleTheme } from "../../shared/icon.tsx";
import { hasFailed, hasPart } from "../row.ts";
import { linkTo } from "../rows/event-row.tsx";
import { FILTER_NAMES } from "../select.ts";
import type { ViewState } from "../view-state.ts";

interface Shortcut {
  /** One character for each key. `run` gets the index of the key that was pressed. */
  keys: string;
  help: string;
  run(view: ViewState, index: number): void;
}

/** Of a pair of keys, the first goes forward and the second back. */
const direction = (index: number) => (index === 0 ? 1 : -1);

export const showHelp = () => document.querySelector("dialog")?.showModal();

function copyLink({ current }: ViewState): void {
  if (!current) return;
  location.replace(linkTo(current));
  // Without a clipboard, as over plain HTTP, the link is still in the address bar.
  navigator.clipboard?.writeText(location.href).catch(() => {});
}

const SHORTCUTS: Shortcut[] = [
  { keys: "jk", help: "Next or previous event", run: (view, i) => view.step(direction(i)) },
  { keys: "JK", help: "Next or previous prompt", run: (view, i) => view.step(direction(i), (row) => row.turn > 0) },
  { keys: "fF", help: "Next or previous failure", run: (view, i) => view.seek(direction(i), hasFailed) },
  {
    keys: "dD",
    help: "Next or previous diff",
    run: (view, i) => view.seek(direction(i), (row) => hasPart(row, "file_change")),
  },
  { keys: "gG", help: "Start or end", run: (_, i) => scrollTo(0, i * document.documentElement.scrollHeight) },
  { keys: "o", help: "Unfold or fold the event", run: (view) => view.current && view.toggle(view.current) },
  { keys: "O", help: "Unfold or fold everything", run: (view) => view.toggleAll() },
  { keys: "/", help: "Search", run: () => document.querySelector<HTMLInputElement>("#search")?.select() },
  { keys: "nN", help: "Next or previous match", run: (view, i) => view.stepToHit(direction(i)) },
  { keys: "12345", help: "Choose a filter", run: (view, i) => view.setFilter(FILTER_NAMES[i] ?? "Everything") },
  { keys: "c", help: "Copy the link to the event", run: copyLink },
  { keys: "t", help: "Light or dark", run: toggleTheme },
  { keys: "?", help: "Show these shortcuts", run: showHelp },
];

export function handleKey(event: KeyboardEvent, view: ViewState): void {
  const { key, ctrlKey, metaKey, altKey, target } = event;
  if (ctrlKey || metaKey || altKey || key.length !== 1 || (target as Element).closest("input, dialog[open]")) return;
  const shortcut = SHORTCUTS.find(({ keys }) => keys.includes(key));
  if (!shortcut) return;
  event.preventDefault();
  shortcut.run(view, shortcut.keys.indexOf(key));
}

export function Help() {
  return (
    <dialog class="help" aria-labelledby="help-title" closedby="any">
      <h2 id="help-title">Keyboard shortcuts</h2>
      <dl>
        {SHORTCUTS.map(({ keys, help }) => (
          <Fragment key={keys}>
            <dt>
              {[...keys].map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{help}</dd>
          </Fragment>
        ))}
      </dl>
      <button type="button" class="pill" onClick={({ currentTarget }) => currentTarget.closest("dialog")?.close()}>
        Close
      </button>
    </dialog>
  );
}
