declare module "subset-font" {
  /** The font with only the characters of `text`. */
  export default function subsetFont(font: Buffer, text: string): Promise<Buffer>;
}
