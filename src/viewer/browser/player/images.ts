/** Draws inline images on the player's canvas. The browser decodes them asynchronously. */

import { type ImageArea, wholeBox } from "../../../render/images/areas.ts";
import type { Line } from "../../../screen/frame.ts";
import type { Image as InlineImage } from "../../../screen/image.ts";

const elements = new WeakMap<InlineImage, { element: HTMLImageElement; pending: Promise<void> | undefined }>();

function load(image: InlineImage) {
  let entry = elements.get(image);
  if (!entry) {
    const element = Object.assign(new Image(), { src: `data:${image.type};base64,${image.data}` });
    const settle = () => void elements.set(image, { element, pending: undefined });
    entry = { element, pending: element.decode().then(settle, settle) };
    elements.set(image, entry);
  }
  return entry;
}

/** Undefined if all the images of these rows can be drawn now. */
export function whenDecoded(lines: readonly Line[]): Promise<unknown> | undefined {
  const strips = lines.flatMap(({ images = [] }) => images);
  const pending = strips.flatMap(({ placement }) => load(placement.image).pending ?? []);
  return pending.length > 0 ? Promise.all(pending) : undefined;
}

export function drawImage(context: CanvasRenderingContext2D, area: ImageArea): void {
  const { element } = load(area.image);
  if (element.naturalWidth === 0) return;
  const { left, top, right, bottom } = area.clip;
  const { x, y, width, height } = wholeBox(area);
  context.save();
  context.beginPath();
  context.rect(left, top, right - left, bottom - top);
  context.clip();
  context.drawImage(element, x, y, width, height);
  context.restore();
}
