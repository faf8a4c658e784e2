/** What the report and the gallery share: their start, still frames, keys, toolbar and footer. */

import type { ComponentChild, ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { DEFAULT_LOOK } from "../../../render/look.ts";
import { ClipReader } from "../../clip.ts";
import type { OmittedFile, Still } from "../../stills-data.ts";
import { startClipPage } from "../player/clip-page.tsx";
import { ScreenView, sizeStyle } from "../player/screen.tsx";
import { IconButton, toggleTheme } from "../shared/icon.tsx";
import "../shared/controls.css";
import "./chrome.css";

let reader: ClipReader;

export function startPage<Item, About>(page: (items: Item[], about: About) => ComponentChild): Promise<void> {
  return startClipPage<Item, About>((clip, items, about) => {
    reader = new ClipReader(clip);
    return page(items, about);
  });
}

const listeners = new Map<Element, (isNear: boolean) => void>();
const observer = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) listeners.get(target)?.(isIntersecting);
  },
  { rootMargin: "600px 0px" },
);

/** A frame is drawn only near the viewport, so a page may hold thousands. `children` lie over it. */
export function StillView({ still, children }: { still: Still; children?: ComponentChildren }) {
  const box = useRef<HTMLDivElement>(null);
  const [isNear, setNear] = useState(false);
  useLayoutEffect(() => {
    const element = box.current as HTMLDivElement;
    listeners.set(element, setNear);
    observer.observe(element);
    return () => {
      listeners.delete(element);
      observer.unobserve(element);
    };
  }, []);
  const frame = useMemo(() => (isNear ? reader.frameAt(still.frame) : undefined), [isNear, still.frame]);
  return (
    <div ref={box} class="still" style={sizeStyle(still, DEFAULT_LOOK)}>
      {frame && <ScreenView key={still.frame} frame={frame} look={DEFAULT_LOOK} glyphs={reader.glyphs} />}
      {frame && children}
    </div>
  );
}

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

export function Footer({ leftOut, keys }: { leftOut: OmittedFile[]; keys: [key: string, does: string][] }) {
  return (
    <footer>
      {leftOut.length > 0 && (
        <details open={leftOut.length <= 5}>
          <summary>Left out: {leftOut.length}</summary>
          <ul>
            {leftOut.map(({ path, reason }) => (
              <li>{`${path}: ${reason}`}</li>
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
