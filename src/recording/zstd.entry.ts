/** Node 20 cannot read zstd. The decoder is a bundle of its own, so that only a compressed recording loads it. */

export { Decompress } from "fzstd";
