/** Colours as a program named them. A theme turns them into RGB on output: see theme.ts. */

export interface Rgb {
  r: number;
  g: number;
  b: number;
}

/** `DEFAULT_COLOR`, a palette index from 0 to 255, or the result of `directColor`. */
export type Color = number;

export const DEFAULT_COLOR: Color = -1;

const DIRECT = 0x1000000;

/** A 24-bit colour, given as `0xRRGGBB`. */
export function directColor(packed: number): Color {
  return DIRECT | packed;
}

export function isDirectColor(color: Color): boolean {
  return color >= DIRECT;
}

export function unpackRgb(packed: number): Rgb {
  return { r: (packed >> 16) & 255, g: (packed >> 8) & 255, b: packed & 255 };
}

export function packRgb({ r, g, b }: Rgb): number {
  return (r << 16) | (g << 8) | b;
}

/** `#rrggbb` for `0xRRGGBB`. */
/** Reads `#rrggbb` or `#rgb`, with or without the `#`. */
export function parseHexColor(text: string): number | undefined {
  const hex = /^#?([\da-f]{3}|[\da-f]{6})$/i.exec(text.trim())?.[1];
  return hex === undefined ? undefined : Number.parseInt(hex.length === 3 ? hex.replace(/./g, "$&$&") : hex, 16);
}

export function hexColor(packed: number): string {
  return `#${packed.toString(16).padStart(6, "0")}`;
}
