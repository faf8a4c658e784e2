/** A region is a part of the screen that a caller names: a rectangle, a pane, or what the two have in common. */

import { badInput, TrecError } from "../base/errors.ts";
import { encloses, overlap, type ScreenArea } from "./crop.ts";
import type { Frame } from "./frame.ts";
import type { Rectangle } from "./image.ts";
import { findPanes, type Pane } from "./panes/panes.ts";
import { mainTitle, panesTitled } from "./panes/titles.ts";

export interface RegionQuery {
  /** `X,Y,W,H`. */
  within?: string;
  /** A title, or the titles of panes inside one another, from the outermost. */
  pane?: string | readonly string[];
}

const NO_REGION_CODES = ["no_pane", "ambiguous_pane", "outside_screen"] as const;

/** Why a screen does not have the region. `message` is whole sentences, and may quote the screen. */
export interface NoRegion {
  code: (typeof NO_REGION_CODES)[number];
  message: string;
  advice: string;
}

export type Located = { area: ScreenArea; missing?: undefined } | { area?: undefined; missing: NoRegion };

export const isNoRegion = (error: unknown) =>
  error instanceof TrecError && NO_REGION_CODES.some((code) => code === error.code);

export const formatArea = ({ x, y, width, height }: Rectangle) => `${x},${y},${width},${height}`;

export function parseArea(text: string): Rectangle {
  const [x = 0, y = 0, width = 0, height = 0] = text.split(",").map(Number);
  if (/^\d{1,9}(, ?\d{1,9}){3}$/.test(text) && width > 0 && height > 0) return { x, y, width, height };
  const hint = "Give X,Y,W,H: the column and row of its top left cell, from 0, then a width and a height of 1 or more.";
  throw badInput("usage", `${JSON.stringify(text)} is not a rectangle.`, hint);
}

/** The part of `outer` that `inner` names. */
export function narrowRegion(outer: RegionQuery, inner: RegionQuery): RegionQuery {
  const titles = [outer.pane ?? [], inner.pane ?? []].flat();
  const [first, second = first] = [outer.within ?? [], inner.within ?? []].flat().map(parseArea);
  const common = first && second && overlap(first, second);
  if (first && !common) {
    const message = `The rectangle ${inner.within} is outside ${outer.within}.`;
    throw badInput("usage", message, "Columns and rows are those of the whole screen, in a region too.");
  }
  return { ...(common && { within: formatArea(common) }), ...(titles.length > 0 && { pane: titles }) };
}

/** Such as `the pane "Files"`. Empty for the whole screen. */
export function describeRegion({ within, pane = [] }: RegionQuery): string {
  const panes = [pane].flat().map((title) => `the pane ${JSON.stringify(title)}`);
  return [...panes.reverse(), ...(within === undefined ? [] : [`the rectangle ${within}`])].join(" in ");
}

const MAX_LISTED = 20;

function listPanes(panes: readonly Pane[]): string {
  const listed = panes.slice(0, MAX_LISTED).map((pane) => `"${mainTitle(pane)}" at ${formatArea(pane.area)}`);
  return listed.join(", ") + (panes.length > MAX_LISTED ? ` and ${panes.length - MAX_LISTED} more` : "");
}

function choosePane(panes: readonly Pane[], title: string): Located {
  const matches = panesTitled(panes, title);
  const [only] = matches;
  if (only && matches.length === 1) return { area: only.area };
  const quoted = JSON.stringify(title);
  if (only) {
    const message = `${matches.length} panes have the title ${quoted}: ${listPanes(matches)}.`;
    return { missing: { code: "ambiguous_pane", message, advice: "Give more of the title, or add --within." } };
  }
  const present = panes.length > 0 ? `The panes are ${listPanes(panes)}.` : "No box with a title is there.";
  const message = `No pane has the title ${quoted}. ${present}`;
  return { missing: { code: "no_pane", message, advice: "Give one of those titles, or use --within X,Y,W,H." } };
}

/** Checks the query, and returns a function that looks the region up on a screen. Undefined for the whole screen. */
export function compileRegion({ within, pane = [] }: RegionQuery): ((frame: Frame) => Located) | undefined {
  const titles = [pane].flat();
  if (within === undefined && titles.length === 0) return undefined;
  if (titles.some((title) => title.trim() === "")) {
    throw badInput("usage", "The pane's title is empty.", "Give some text from its border.");
  }
  const rectangle = within === undefined ? undefined : parseArea(within);
  return ({ cols, rows, lines }) => {
    const screen = { x: 0, y: 0, width: cols, height: rows };
    const limit = overlap(screen, rectangle ?? screen);
    if (!limit) {
      const message = `The rectangle ${within} is outside the screen, which is ${cols}x${rows}.`;
      return { missing: { code: "outside_screen", message, advice: "Columns and rows count from 0." } };
    }
    if (titles.length === 0) return { area: limit };
    let candidates = findPanes(lines).filter((each) => overlap(each.area, limit));
    let area: ScreenArea = limit;
    for (const title of titles) {
      const chosen = choosePane(candidates, title);
      if (chosen.missing) return chosen;
      area = chosen.area;
      candidates = candidates.filter((each) => each.area !== chosen.area && encloses(chosen.area, each.area));
    }
    return { area: { ...area, ...overlap(area, limit) } };
  };
}
