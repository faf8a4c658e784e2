/** Paints an animation's Frames into one RGBA buffer, repainting only what changed. */

import type { Frame, Size } from "../screen/frame.ts";
import type { Bounds } from "../screen/shapes/path.ts";
import { checkLook, pictureSize } from "./geometry.ts";
import { overlap } from "./images/areas.ts";
import type { PictureStyle } from "./look.ts";
import { PixelLayout } from "./pixel-layout.ts";
import { Surface } from "./surface.ts";

export class Painter {
  readonly surface: Surface;
  readonly #look: PictureStyle;
  readonly #edgeSteps: number | undefined;
  #layout: PixelLayout | undefined;

  /** `size` is that of the largest frame to come. A smaller one is drawn at the top left, on its background colour. */
  constructor(size: Size, look: PictureStyle, edgeSteps?: number) {
    checkLook(size, look);
    const { width, height } = pictureSize(size, look);
    this.surface = new Surface(width, height);
    this.#look = look;
    this.#edgeSteps = edgeSteps;
  }

  /** Brings the surface to `frame`, and returns the areas that it repainted. They may overlap. */
  paint(frame: Frame): Bounds[] {
    const layout = new PixelLayout(frame, this.#look, this.#layout, this.#edgeSteps);
    const { width, height } = this.surface;
    if (layout.width > width || layout.height > height) throw new Error("The frame is larger than the painter's size.");
    const whole = { left: 0, top: 0, right: width, bottom: height };
    const areas = layout.changesSince(this.#layout)?.flatMap((area) => overlap(area, whole) ?? []) ?? [whole];
    this.#layout = layout;
    for (const area of areas) layout.paint(this.surface, area);
    return areas;
  }
}
