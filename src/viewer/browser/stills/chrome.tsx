/** The toolbar, footer and keyboard handling of the report and the gallery. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { IconButton, toggleTheme } from "../shared/buttons.tsx";

/** Runs a key's action, unless the reader is typing. `t` switches the theme on every page. */
export function useKeys(actions: Record<string, (() => void) | undefined>): void {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const isTyping = event.target instanceof HTMLInputElement;
      const action = event.key === "t" ? toggleTheme : actions[event.key];
      if (!action || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
}

export function Bar(props: { title: string; status: ComponentChildren; children: ComponentChildren }) {
  return (
    <header class="toolbar">
      <h1 class="subject">{props.title}</h1>
      <p role="status">{props.status}</p>
      <div class="tools">
        {props.children}
        <IconButton icon="theme" label="Light or dark" title="Light or dark (t)" onClick={toggleTheme} />
      </div>
    </header>
  );
}

export function Footer({ leftOut, keys }: { leftOut: string[]; keys: [key: string, does: string][] }) {
  return (
    <footer>
      {leftOut.length > 0 && (
        <details open={leftOut.length <= 5}>
          <summary>Left out: {leftOut.length}</summary>
          <ul>
            {leftOut.map((note) => (
              <li>{note}</li>
            ))}
          </ul>
        </details>
      )}
      <p class="keys">
        {[...keys, ["t", "light or dark"]].map(([key, does]) => (
          <span>
            <kbd>{key}</kbd> {does}
          </span>
        ))}
      </p>
    </footer>
  );
}
