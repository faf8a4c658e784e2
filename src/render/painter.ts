/** Keeps the picture of one Frame after another in an RGBA buffer, repainting only what changed. For animations. */

import type { Frame, Size } from "../screen/frame.ts";
import type { Bounds } from "../screen/shapes/path.ts";
import { checkLook, type Look, pictureSize } from "./look.ts";
import { Scene } from "./scene.ts";
import { Surface } from "./surface.ts";

export class Painter {
  readonly surface: Surface;
  readonly #look: Look;
  readonly #edgeSteps: number | undefined;
  #scene: Scene | undefined;

  /** `size` is that of the largest frame to come. A smaller one is drawn at the top left, on its background colour. */
  constructor(size: Size, look: Look, edgeSteps?: number) {
    checkLook(size, look);
    const { width, height } = pictureSize(size, look);
    this.surface = new Surface(width, height);
    this.#look = look;
    this.#edgeSteps = edgeSteps;
  }

  /** Brings the surface to `frame`, and returns the areas that it repainted. They may overlap. */
  paint(frame: Frame): Bounds[] {
    const scene = new Scene(frame, this.#look, this.#scene, this.#edgeSteps);
    const { width, height } = this.surface;
    if (scene.width > width || scene.height > height) throw new Error("The frame is larger than the painter's size.");
    const areas = (scene.changesSince(this.#scene) ?? [{ left: 0, top: 0, right: width, bottom: height }])
      .map((area) => ({ ...area, right: Math.min(area.right, width), bottom: Math.min(area.bottom, height) }))
      .filter(({ left, top, right, bottom }) => left < right && top < bottom);
    this.#scene = scene;
    for (const area of areas) scene.paint(this.surface, area);
    return areas;
  }
}
