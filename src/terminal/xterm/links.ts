/** Keeps the targets of OSC 8 hyperlinks. The emulator's own table grows with every redraw, and slows scrolling. */

import type { Core } from "./internals.ts";

/** Past this many different targets the oldest is forgotten, and its cells become plain text. */
const MAX_LINKS = 16_384;
const MAX_TARGET_LENGTH = 4096;

/** Returns a function that gives the target for a cell's link id. */
export function trackLinks(core: Core): (id: number) => string | null {
  const ids = new Map<string, number>();
  const targets = new Map<number, string>();
  let lastId = 0;
  const add = (target: string) => {
    if (target.length > MAX_TARGET_LENGTH) return 0;
    ids.set(target, ++lastId);
    targets.set(lastId, target);
    ids.delete(targets.get(lastId - MAX_LINKS) ?? "");
    targets.delete(lastId - MAX_LINKS);
    return lastId;
  };
  core._oscLinkService.registerLink = ({ uri }) => ids.get(uri) ?? add(uri);
  core._oscLinkService.addLineToLink = () => {};
  return (id) => targets.get(id) ?? null;
}
