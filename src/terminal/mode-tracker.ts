/** Tracks the modes that xterm.js does not, and reports every mode that affects input. */

import { type InputModes, MOUSE_ENCODING_MODES } from "../input/modes.ts";
import type { Profile } from "./profiles.ts";
import type { WidthProvider } from "./widths.ts";
import type { Emulator } from "./xterm/emulator.ts";

export const REVERSE_VIDEO = 5;
export const BLINKING_CURSOR = 12;
const GRAPHEME_CLUSTERS = 2027;
/** `fixed` (DECSDM) draws at the top left and never scrolls. */
export const SixelMode = { fixed: 80, privateColors: 1070, cursorRight: 8452 } as const;
const OWN_MODES = [REVERSE_VIDEO, BLINKING_CURSOR, GRAPHEME_CLUSTERS, ...Object.values(MOUSE_ENCODING_MODES)];
const ENCODINGS = Object.entries(MOUSE_ENCODING_MODES) as [InputModes["mouseEncoding"], number][];
const TRACKING = { none: "none", x10: "press", vt200: "click", drag: "drag", any: "any" } as const;

export class ModeTracker {
  readonly #emulator: Emulator;
  readonly #private = new Map<number, boolean>();
  #modifyOtherKeys = 0;

  constructor(emulator: Emulator, widths: WidthProvider, profile: Profile) {
    this.#emulator = emulator;
    const own = [...OWN_MODES, ...(profile.images.includes("sixel") ? Object.values(SixelMode) : [])];
    const set = (modes: Iterable<number>, on: boolean) => {
      for (const mode of modes) if (own.includes(mode)) this.#private.set(mode, on);
      widths.clusters = this.#private.get(GRAPHEME_CLUSTERS) === true;
      return false;
    };
    const reset = () => {
      set(own, false);
      set([GRAPHEME_CLUSTERS, SixelMode.privateColors], true);
      this.#modifyOtherKeys = 0;
    };
    const setKeyLevel = (resource: number | undefined, level: number) => {
      if (profile.modifyOtherKeys && (resource === 4 || !resource)) this.#modifyOtherKeys = Math.min(level, 2);
      return true;
    };
    reset();
    emulator.onReset(reset);
    emulator.onCsi("?h", (modes) => set(modes, true));
    emulator.onCsi("?l", (modes) => set(modes, false));
    emulator.onCsi(">m", ([resource, level = 0]) => setKeyLevel(resource, resource ? level : 0));
    emulator.onCsi(">n", ([resource]) => resource === 4 && setKeyLevel(resource, 0));
  }

  /** Undefined for a mode that this class does not track. */
  isOn(privateMode: number): boolean | undefined {
    return this.#private.get(privateMode);
  }

  inputModes(): InputModes {
    const modes = this.#emulator.api.modes;
    return {
      applicationCursorKeys: modes.applicationCursorKeysMode,
      applicationKeypad: modes.applicationKeypadMode,
      bracketedPaste: modes.bracketedPasteMode,
      focusReports: modes.sendFocusMode,
      modifyOtherKeys: this.#modifyOtherKeys,
      kittyKeyboard: this.#emulator.kittyKeyboardFlags & 31,
      mouseTracking: TRACKING[modes.mouseTrackingMode],
      mouseEncoding: ENCODINGS.find(([, mode]) => this.#private.get(mode))?.[0] ?? "legacy",
    };
  }
}
