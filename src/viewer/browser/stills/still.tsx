/** One of the page's frames. It is drawn only while it is near the view, so a page may hold thousands. */

import type { ComponentChildren } from "preact";
import { useContext, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { DEFAULT_LOOK } from "../../../render/look.ts";
import type { Still } from "../../stills-data.ts";
import { naturalSize, ScreenView } from "../player/screen.tsx";
import { StillsContext } from "./load.tsx";

const listeners = new Map<Element, (isNear: boolean) => void>();
const observer = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) listeners.get(target)?.(isIntersecting);
  },
  { rootMargin: "600px 0px" },
);

/** `children` lie over the screen. */
export function StillView({ still, children }: { still: Still; children?: ComponentChildren }) {
  const reader = useContext(StillsContext);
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
  const frame = useMemo(() => (isNear ? reader?.frameAt(still.frame) : undefined), [isNear, still.frame]);
  const { width, height } = naturalSize(still, DEFAULT_LOOK);
  return (
    <div ref={box} class="still" style={{ "--width": `${width}px`, "--aspect": width / height }}>
      {frame && <ScreenView key={still.frame} frame={frame} glyphs={reader?.glyphs} />}
      {frame && children}
    </div>
  );
}
