/** A recording as one page that plays it. The other end is browser/player/main.tsx. */

import type { DraftFile } from "../files/write.ts";
import type { Animation } from "../render/animation/animation.ts";
import type { ClipPart } from "./clip.ts";
import { ClipWriter, clipHead } from "./clip-writer.ts";
import { PAGE_END, pageData, pageStart } from "./page.ts";

export async function writePlayer(animation: Animation, file: DraftFile): Promise<void> {
  const { title } = animation;
  const writer = new ClipWriter(animation.look);
  const put = (part: ClipPart | undefined) => part && file.write(pageData({ part }));
  file.write(pageStart({ bundle: "player", title: title || "Terminal recording" }));
  let { durationMs } = animation;
  for await (const timed of animation.frames) {
    put(writer.add(timed));
    durationMs = Math.max(durationMs, timed.timeMs);
  }
  put(writer.flush());
  // The head comes last, so that the page can tell a whole file from a cut one.
  file.write(pageData({ head: clipHead({ ...animation, durationMs }, animation.look), about: { title } }) + PAGE_END);
}
