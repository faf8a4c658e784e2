/** One capture, large, over the grid. */

import { useLayoutEffect, useRef } from "preact/hooks";
import type { GalleryItem } from "../../stills-data.ts";
import { Picture, sizeOf } from "./card.tsx";

interface ViewerProps {
  item: GalleryItem;
  /** Its place among those that the search found. */
  at: number;
  count: number;
  onStep(by: number): void;
  onClose(): void;
}

function Tool({ name, path, onClick }: { name: string; path: string; onClick(): void }) {
  return (
    <button type="button" class="tool" aria-label={name} title={name} onClick={onClick}>
      <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
        <path d={path} />
      </svg>
    </button>
  );
}

export function Viewer({ item, at, count, onStep, onClose }: ViewerProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.focus();
  }, []);
  return (
    <dialog ref={dialog} aria-label={item.path} tabIndex={-1} onClose={onClose}>
      <header>
        <b>{item.path}</b>
        <small>{[sizeOf(item), at >= 0 && `${at + 1} of ${count}`].filter(Boolean).join(" · ")}</small>
        <Tool name="Previous" path="M10 3.5 5.5 8l4.5 4.5" onClick={() => onStep(-1)} />
        <Tool name="Next" path="M6 3.5 10.5 8 6 12.5" onClick={() => onStep(1)} />
        <Tool name="Close" path="m4 4 8 8m0-8-8 8" onClick={() => dialog.current?.close()} />
      </header>
      <div class="stage">
        <Picture item={item} />
      </div>
    </dialog>
  );
}
