/** Starts a page on what stills.ts wrote. */

import { type ComponentChild, createContext } from "preact";
import { ClipReader } from "../../clip.ts";
import { startClipPage } from "../player/clip-page.tsx";
import "./chrome.css";

export const StillsContext = createContext<ClipReader | undefined>(undefined);

export function startPage<Item, About>(page: (items: Item[], about: About) => ComponentChild): Promise<void> {
  return startClipPage<Item, About>((clip, items, about) => (
    <StillsContext.Provider value={new ClipReader(clip)}>{page(items, about)}</StillsContext.Provider>
  ));
}
