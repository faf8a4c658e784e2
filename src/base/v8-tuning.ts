/** V8 flags for each kind of command. They affect the whole process, so library code must not set them. */

import { setFlagsFromString } from "node:v8";

/** How much a function runs before it is optimized. Only Node 20's V8 has this flag. */
function optimizeAfter(budget: number): void {
  if (process.versions.v8.startsWith("11.3.")) setFlagsFromString(`--interrupt-budget=${budget}`);
}

/** For many small calls. By default most scripts end before V8 optimizes them, and each call takes 3 times as long. */
export const optimizeEarly = () => optimizeAfter(1000);

/** For one picture or one trace, where optimizing code that has nearly finished costs a third of the processor time. */
export const optimizeLate = () => optimizeAfter(1_000_000);

/** For work that makes much garbage. By default, V8 lets the old generation grow to several times what is in use. */
export const collectEarly = () => setFlagsFromString("--heap-growing-percent=30");

/** For streaming a long file. V8 would otherwise grow each generation of its heap by 30 MB, for garbage alone. */
export function keepMemoryFlat(): void {
  setFlagsFromString("--semi-space-growth-factor=1");
  collectEarly();
}
