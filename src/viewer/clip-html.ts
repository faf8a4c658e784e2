/** Writes the pages that hold a clip: the player, the gallery and the report. browser/player/clip-page.tsx reads them. */

import type { DraftFile } from "../files/write.ts";
import type { TimedFrame, TimelineSummary } from "../recording/timeline.ts";
import type { Animation } from "../render/animation/animation.ts";
import { DEFAULT_LOOK, type PictureStyle } from "../render/look.ts";
import type { Frame } from "../screen/frame.ts";
import { DEFAULT_THEME, type Theme, withOverrides } from "../screen/theme.ts";
import type { ClipPart } from "./clip.ts";
import { ClipWriter, clipHead } from "./clip-writer.ts";
import { PAGE_END, type PageOptions, pageData, pageStart } from "./page.ts";
import type { Still } from "./stills-data.ts";

function clipPage(options: PageOptions, look: PictureStyle, write: (html: string) => void) {
  const clip = new ClipWriter(look);
  const put = (part: ClipPart | undefined) => part && write(pageData({ part }));
  write(pageStart(options));
  return {
    add: (timed: TimedFrame) => put(clip.add(timed)),
    /** The head comes last, so that the page can tell a whole file from a cut one. */
    end(summary: TimelineSummary, about: object): void {
      put(clip.flush());
      write(pageData({ head: clipHead(summary, look), about }) + PAGE_END);
    },
  };
}

export async function writePlayer(animation: Animation, file: DraftFile): Promise<void> {
  const { title, look } = animation;
  const page = clipPage({ bundle: "player", title: title || "Terminal recording" }, look, (html) => file.write(html));
  let { durationMs } = animation;
  for await (const timed of animation.frames) {
    page.add(timed);
    durationMs = Math.max(durationMs, timed.timeMs);
  }
  page.end({ ...animation, durationMs }, { title });
}

export type StillsPage = ReturnType<typeof stillsPage>;

/** A page of still frames. They are stored as a clip, with frame N at N ms. */
export function stillsPage(options: PageOptions, write: (html: string) => void) {
  const page = clipPage(options, DEFAULT_LOOK, write);
  let count = 0;
  return {
    add(frame: Frame, theme: Theme = DEFAULT_THEME): Still {
      const own = withOverrides(theme, frame.colors);
      const colors = theme === DEFAULT_THEME ? frame.colors : { ...own, palette: { ...own.palette } };
      page.add({ timeMs: count, frame: { ...frame, colors } });
      return { frame: count++, cols: frame.cols, rows: frame.rows };
    },
    addItem: (item: object) => write(pageData({ item })),
    end: (about: object) => page.end({ size: { cols: 0, rows: 0 }, durationMs: count, markers: [] }, about),
  };
}
