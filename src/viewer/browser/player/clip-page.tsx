/** Starts a page that holds a clip: the player, the gallery or the report. */

import { type ComponentChild, render } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Clip, ClipHead, ClipPart } from "../../clip.ts";
import { readEmbedded } from "../shared/embedded.ts";
import "../shared/tokens.css";

type PageBlock<Item, About> = { part: ClipPart } | { item: Item } | { head: ClipHead; about: About };

export async function startClipPage<Item, About>(page: (clip: Clip, items: Item[], about: About) => ComponentChild) {
  const app = document.getElementById("app") as HTMLElement;
  const blocks: PageBlock<Item, About>[] = [];
  await readEmbedded<PageBlock<Item, About>>((block) => blocks.push(block)).catch(() => {});
  const last = blocks.at(-1);
  if (!last || !("head" in last)) return render(<p role="alert">This file is cut short. Get another copy.</p>, app);
  const parts = blocks.flatMap((block) => ("part" in block ? [block.part] : []));
  const items = blocks.flatMap((block) => ("item" in block ? [block.item] : []));
  render(page({ ...last.head, parts }, items, last.about), app);
}

/** The URL's fragment, with its `#`. */
export function useHash(): string {
  const [hash, setHash] = useState(location.hash);
  useLayoutEffect(() => addEventListener("hashchange", () => setHash(location.hash)), []);
  return hash;
}
