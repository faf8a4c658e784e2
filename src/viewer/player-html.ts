/** A recording as one page that plays it. The other end is browser/player/main.tsx. */

import type { DraftFile } from "../files/write.ts";
import type { Film } from "../render/animation/film.ts";
import type { ClipPart } from "./clip.ts";
import { ClipWriter, clipHead } from "./clip-writer.ts";
import { PAGE_END, pageData, pageStart } from "./page.ts";

export async function writePlayer(film: Film, file: DraftFile): Promise<void> {
  const { title } = film;
  const writer = new ClipWriter(film.look);
  const put = (part: ClipPart | undefined) => part && file.write(pageData(JSON.stringify({ part })));
  file.write(pageStart({ bundle: "player", title: title || "Terminal recording" }));
  let { durationMs } = film;
  for await (const shot of film.shots) {
    put(writer.add(shot));
    durationMs = Math.max(durationMs, shot.timeMs);
  }
  put(writer.flush());
  // The head comes last, so that the page can tell a whole file from a cut one.
  file.write(
    pageData(JSON.stringify({ head: clipHead({ ...film, durationMs }, film.look), about: { title } })) + PAGE_END,
  );
}
