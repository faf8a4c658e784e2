/** A clip with its controls, for any page. It is as wide as its container. */

import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { hexColor } from "../../../screen/color.ts";
import { type Clip, ClipReader } from "../../clip.ts";
import { type PlayerClock, usePlayerClock } from "./clock.ts";
import { Controls, shortcuts } from "./controls.tsx";
import { ScreenView, sizeStyle } from "./screen.tsx";
import "./player.css";

interface PlayerProps {
  clip: Clip;
  /** The player seeks to `timeMs` whenever this is a new object, and pauses unless `play` is set. */
  cue: { timeMs: number; play?: boolean };
  loop?: boolean;
  /** Takes the keys of the whole page, not only those pressed inside the player. */
  ownsKeyboard?: boolean;
}

const useReader = (clip: Clip) => useMemo(() => new ClipReader(clip), [clip]);

/** Long enough for a second click, which selects a word. */
const DOUBLE_CLICK_MS = 280;

/** A press pauses, as text cannot be selected while it moves. A click that selects nothing plays again. */
function useClickToPlay(clock: PlayerClock) {
  const press = useRef({ mayPlay: false, timer: 0 }).current;
  const isSelecting = () => getSelection()?.isCollapsed === false;
  return {
    onPointerDown({ button }: PointerEvent) {
      clearTimeout(press.timer);
      press.mayPlay = button === 0 && !clock.isPlaying && !isSelecting();
      clock.pause();
    },
    onPointerUp() {
      if (press.mayPlay) press.timer = setTimeout(() => isSelecting() || clock.play(), DOUBLE_CLICK_MS);
    },
  };
}

/** The screen at one moment of a clip, with no controls. */
export function ClipStill({ clip, timeMs }: { clip: Clip; timeMs: number }) {
  const reader = useReader(clip);
  const frame = reader.frameAt(timeMs);
  return frame ? <ScreenView frame={frame} look={clip.look} glyphs={reader.glyphs} /> : null;
}

export function Player({ clip, cue, loop = false, ownsKeyboard = false }: PlayerProps) {
  const root = useRef<HTMLElement>(null);
  const reader = useReader(clip);
  const clock = usePlayerClock(clip.durationMs, loop);
  const frame = reader.frameAt(clock.timeMs);
  const toggleFullscreen = () =>
    void (document.fullscreenElement ? document.exitFullscreen() : root.current?.requestFullscreen());
  const pointerHandlers = useClickToPlay(clock);
  const state = { clip, reader, clock, toggleFullscreen };

  useLayoutEffect(() => {
    clock.pause();
    clock.seek(cue.timeMs);
    if (cue.play) clock.play();
  }, [cue]);

  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const { key, target } = event;
      const isNative = target instanceof HTMLSelectElement || (key === " " && target instanceof HTMLButtonElement);
      const action = shortcuts(state).get(key);
      if (!action || isNative || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      event.stopPropagation();
      action();
    };
    const listener = ownsKeyboard ? document.body : (root.current as HTMLElement);
    listener.addEventListener("keydown", onKey);
    return () => listener.removeEventListener("keydown", onKey);
  }, [clip, ownsKeyboard]);

  const { foreground, background } = { ...clip.look.theme, ...frame?.colors };
  const style = { "--ink": hexColor(foreground), "--paper": hexColor(background), ...sizeStyle(clip, clip.look) };
  return (
    <section ref={root} class="trec-player" style={style} tabIndex={-1} aria-label="Terminal recording">
      <div class="trec-stage" {...pointerHandlers}>
        {frame && <ScreenView frame={frame} size={clip} look={clip.look} glyphs={reader.glyphs} />}
      </div>
      <Controls {...state} />
    </section>
  );
}
