/**
 * Switches between the main and the alternate screen as xterm does. The two share margins and tab stops, and the
 * alternate screen keeps its text until a program clears it.
 */

import { type Core, paramsOf, type SequenceParams } from "./internals.ts";

export const ScreenMode = { plain: 47, clearOnLeaving: 1047, saveCursorAndClear: 1049 } as const;
const SCREEN_MODES: readonly number[] = Object.values(ScreenMode);

export function repairScreens(core: Core): void {
  const handler = core._inputHandler;
  const set = handler.setModePrivate.bind(handler);
  const reset = handler.resetModePrivate.bind(handler);
  const isOnAlternate = () => core.buffer === core.buffers.alt;
  const clear = () => handler.eraseInDisplay(paramsOf(2));

  function switchTo(alternate: boolean): void {
    if (alternate === isOnAlternate()) return;
    const { scrollTop, scrollBottom, tabs } = core.buffer;
    const { alt } = core.buffers;
    alt.fillViewportRows();
    const { lines } = alt;
    (alternate ? set : reset)(paramsOf(ScreenMode.plain));
    alt.lines = lines;
    Object.assign(core.buffer, { scrollTop, scrollBottom, tabs });
  }

  function enter(mode: number): void {
    if (mode === ScreenMode.saveCursorAndClear) handler.saveCursor();
    switchTo(true);
    if (mode === ScreenMode.saveCursorAndClear) clear();
  }

  function leave(mode: number): void {
    if (mode === ScreenMode.clearOnLeaving && isOnAlternate()) clear();
    switchTo(false);
    if (mode === ScreenMode.saveCursorAndClear) handler.restoreCursor();
  }

  const eachMode = (own: (mode: number) => void, original: typeof set) => (sequence: SequenceParams) => {
    if (sequence.length === 1 && !SCREEN_MODES.includes(sequence.params[0] ?? 0)) return original(sequence);
    for (const mode of sequence.params.subarray(0, sequence.length)) {
      if (SCREEN_MODES.includes(mode)) own(mode);
      else original(paramsOf(mode));
    }
    return true;
  };
  handler.setModePrivate = eachMode(enter, set);
  handler.resetModePrivate = eachMode(leave, reset);
}
