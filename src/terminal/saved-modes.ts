/** Saves and restores private modes (XTSAVE and XTRESTORE). */

import type { ModeTracker } from "./mode-tracker.ts";
import { type Emulator, ScreenMode } from "./xterm/emulator.ts";

/** Saving this mode saves the cursor, and restoring it restores the cursor. */
const SAVED_CURSOR = 1048;
const MOUSE_MODES = { x10: 9, vt200: 1000, drag: 1002, any: 1003 } as const;

/** A setting's name, and the mode and value that bring it back. */
type Setting = [name: string | number, mode: number, isOn: boolean];

/** Undefined for a mode that trec does not know. Modes that exclude each other are one setting. */
function settingOf(mode: number, { api }: Emulator, tracker: ModeTracker): Setting | undefined {
  const { modes } = api;
  if (Object.values<number>(ScreenMode).includes(mode)) {
    return ["screen", ScreenMode.plain, api.buffer.active.type === "alternate"];
  }
  if (Object.values<number>(MOUSE_MODES).includes(mode)) {
    const tracking = modes.mouseTrackingMode;
    return tracking === "none" ? ["mouse", mode, false] : ["mouse", MOUSE_MODES[tracking], true];
  }
  const values: Record<number, boolean> = {
    1: modes.applicationCursorKeysMode,
    6: modes.originMode,
    7: modes.wraparoundMode,
    25: modes.showCursor,
    45: modes.reverseWraparoundMode,
    66: modes.applicationKeypadMode,
    1004: modes.sendFocusMode,
    2004: modes.bracketedPasteMode,
  };
  const isOn = values[mode] ?? tracker.isOn(mode);
  return isOn === undefined ? undefined : [mode, mode, isOn];
}

export function saveModes(emulator: Emulator, tracker: ModeTracker): void {
  const saved = new Map<Setting[0], Setting>();
  emulator.onCsi("?s", (modes) => {
    for (const mode of modes) {
      const setting = settingOf(mode, emulator, tracker);
      if (setting) saved.set(setting[0], setting);
      else if (mode === SAVED_CURSOR) emulator.setPrivateMode(mode, true);
    }
    return true;
  });
  emulator.onCsi("?r", (modes) => {
    for (const mode of modes) {
      const setting = saved.get(settingOf(mode, emulator, tracker)?.[0] ?? mode);
      if (setting) emulator.setPrivateMode(setting[1], setting[2]);
      else if (mode === SAVED_CURSOR) emulator.setPrivateMode(mode, false);
    }
    return true;
  });
}
