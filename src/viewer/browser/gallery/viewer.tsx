/** One capture, large, over the grid. */

import { useLayoutEffect, useRef } from "preact/hooks";
import type { GalleryItem } from "../../stills-data.ts";
import { IconButton } from "../shared/buttons.tsx";
import { Picture, sizeOf } from "./card.tsx";

interface ViewerProps {
  item: GalleryItem;
  /** Its index in the search results, or -1. */
  at: number;
  count: number;
  onStep(by: number): void;
  onClose(): void;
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
        <b class="subject">{item.path}</b>
        <small>{[sizeOf(item), at >= 0 && `${at + 1} of ${count}`].filter(Boolean).join(" · ")}</small>
        <IconButton icon="left" label="Previous" onClick={() => onStep(-1)} />
        <IconButton icon="right" label="Next" onClick={() => onStep(1)} />
        <IconButton icon="close" label="Close" onClick={() => dialog.current?.close()} />
      </header>
      <div class="stage">
        <Picture item={item} />
      </div>
    </dialog>
  );
}
