/** Starts a page from stills.ts. A frame is drawn only near the viewport, so a page may hold thousands. */

import type { ComponentChild, ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { DEFAULT_LOOK } from "../../../render/look.ts";
import { ClipReader } from "../../clip.ts";
import type { Still } from "../../stills-data.ts";
import { startClipPage } from "../player/clip-page.tsx";
import { naturalSize, ScreenView } from "../player/screen.tsx";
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

/** `children` lie over the screen. */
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
  const { width, height } = naturalSize(still, DEFAULT_LOOK);
  return (
    <div ref={box} class="still" style={{ "--width": `${width}px`, "--aspect": width / height }}>
      {frame && <ScreenView key={still.frame} frame={frame} glyphs={reader.glyphs} />}
      {frame && children}
    </div>
  );
}
