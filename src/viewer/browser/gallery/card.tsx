/** A capture, as a card in the grid or large over it, and moving among the cards by keyboard. */

import { useLayoutEffect, useRef } from "preact/hooks";
import type { GalleryItem } from "../../stills-data.ts";
import { IconButton } from "../shared/icon.tsx";
import { StillView } from "../stills/still.tsx";

export const hashOf = ({ path }: GalleryItem) => `#${encodeURIComponent(path).replaceAll("%2F", "/")}`;

const sizeOf = ({ shown }: GalleryItem) => (typeof shown === "string" ? "" : `${shown.cols}×${shown.rows}`);

const cards = () => [...document.querySelectorAll<HTMLAnchorElement>(".card")];

export function focusCard(item: GalleryItem): void {
  const card = cards().find(({ hash }) => hash === hashOf(item));
  card?.focus();
}

/** Up and down go to the nearest card of the next row, in another section too. */
function move(step: 1 | -1, byRow: boolean): void {
  const all = step > 0 ? cards() : cards().reverse();
  const at = all.indexOf(document.activeElement as HTMLAnchorElement);
  const from = all[at];
  if (!from) {
    const firstInView = cards().find((card) => card.getBoundingClientRect().top > 0);
    firstInView?.focus();
    return;
  }
  const ahead = all.slice(at + 1).filter((card) => !byRow || card.offsetTop !== from.offsetTop);
  const row = byRow ? ahead.filter((card) => card.offsetTop === ahead[0]?.offsetTop) : ahead.slice(0, 1);
  const distance = (card: HTMLElement) => Math.abs(card.offsetLeft - from.offsetLeft);
  row.sort((a, b) => distance(a) - distance(b))[0]?.focus();
}

export const moveAmongCards = {
  ArrowLeft: () => move(-1, false),
  ArrowRight: () => move(1, false),
  ArrowUp: () => move(-1, true),
  ArrowDown: () => move(1, true),
};

function Picture({ item: { shown, path } }: { item: GalleryItem }) {
  return typeof shown === "string" ? <img src={shown} alt={path} decoding="async" /> : <StillView still={shown} />;
}

/** The text around a search match, which would be unreadable in the thumbnail. */
function Excerpt({ text, words }: { text: string; words: string[] }) {
  const lower = text.toLowerCase();
  const word = words.find((candidate) => lower.includes(candidate));
  if (word === undefined) return null;
  const at = lower.indexOf(word);
  const before = text.slice(Math.max(text.lastIndexOf("\n", at) + 1, at - 14), at);
  return (
    <code class="subject">
      {before}
      <mark class="warn">{text.slice(at, at + word.length)}</mark>
      {text.slice(at + word.length, at + 80).split("\n")[0]}
    </code>
  );
}

export function Card({ item, words }: { item: GalleryItem; words: string[] }) {
  return (
    <a class="card" href={hashOf(item)}>
      <div class="thumbnail">
        <Picture item={item} />
      </div>
      <p>
        <b class="subject">{item.path.split("/").at(-1)}</b> <small>{sizeOf(item)}</small>
      </p>
      <Excerpt text={item.text} words={words} />
    </a>
  );
}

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
