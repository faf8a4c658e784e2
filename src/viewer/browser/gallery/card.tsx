/** A capture in the grid, and moving among them by keyboard. */

import type { GalleryItem } from "../../stills-data.ts";
import { StillView } from "../stills/still.tsx";

export const hashOf = ({ path }: GalleryItem) => `#${encodeURIComponent(path).replaceAll("%2F", "/")}`;

export const sizeOf = ({ shown }: GalleryItem) => (typeof shown === "string" ? "" : `${shown.cols}×${shown.rows}`);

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

export function Picture({ item: { shown, path } }: { item: GalleryItem }) {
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
