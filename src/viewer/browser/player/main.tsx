/** The player as a file. The address may end in `#t=SECONDS|MARKER`, `autoplay` and `loop`, joined by `&`. */

import type { Clip } from "../../clip.ts";
import { startClipPage, useHash } from "./clip-page.tsx";
import { Player } from "./player.tsx";
import { sizeStyle } from "./screen.tsx";
import "./page.css";

const HINTS = [
  [["Space"], "play"],
  [["←", "→"], "5 s"],
  [[",", "."], "frame"],
  [["[", "]"], "marker"],
  [["<", ">"], "speed"],
] as const;

function Page({ clip, title }: { clip: Clip; title?: string }) {
  const options = new URLSearchParams(useHash().slice(1));
  const start = options.get("t");
  const timeMs = clip.markers.find(({ name }) => name === start)?.timeMs ?? (Number(start) * 1000 || 0);
  const isFramed = window.parent !== window;
  // Someone who opens the file wants to see it play; someone who is sent to a moment wants to see that.
  const playsUnasked = !isFramed && start === null && !matchMedia("(prefers-reduced-motion: reduce)").matches;
  const cue = { timeMs, play: options.has("autoplay") || playsUnasked };
  return (
    <main class={isFramed ? "framed" : ""} style={sizeStyle(clip, clip.look)}>
      {title && <h1>{title}</h1>}
      <Player clip={clip} cue={cue} loop={options.has("loop")} ownsKeyboard />
      <p class="hints">
        {HINTS.filter(([, does]) => does !== "marker" || clip.markers.length > 0).map(([keys, does]) => (
          <span>
            {keys.map((key) => (
              <kbd>{key}</kbd>
            ))}
            {does}
          </span>
        ))}
      </p>
    </main>
  );
}

void startClipPage<never, { title?: string }>((clip, _, { title }) => <Page clip={clip} title={title} />);
