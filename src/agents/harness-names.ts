/** The values of `--harness`: the folders of harnesses/. */

import { IDENTITIES } from "./harnesses/identities.ts";

export type HarnessName = keyof typeof IDENTITIES;
export const HARNESS_NAMES = Object.keys(IDENTITIES) as readonly HarnessName[];
