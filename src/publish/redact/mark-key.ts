/** `mark-key` in `TREC_HOME`: this device's random key, from which the numbers of redaction marks are made. */

import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { orUndefined } from "../../base/or-undefined.ts";
import { writeFile } from "../../files/write.ts";
import { withLock } from "../../home/lock.ts";
import { homeFolder, homePath } from "../../home/paths.ts";

/** Makes the key on first use. If `TREC_HOME` cannot be written, the key lasts for this run only. */
export function readMarkKey(): string {
  const path = homePath("mark-key");
  const read = () => orUndefined(() => readFileSync(path, "utf8"));
  const fresh = randomBytes(32).toString("hex");
  const create = () => {
    homeFolder();
    return withLock(path, () => {
      if (!read()) writeFile(path, fresh, 0o600);
      return read();
    });
  };
  return read() || orUndefined(create) || fresh;
}
