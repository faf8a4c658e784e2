/**
 * An uploader's redaction settings and the session's choices, as their files change. A token that leaves `config.toml`
 * stays hidden: the file is missing or empty for a moment whenever an editor saves it.
 */

import { statSync } from "node:fs";
import { configPath } from "../../home/config.ts";
import { type Choices, choicesPath, union, updateChoices, withPatterns } from "../../publish/content/choices.ts";
import { localRedaction } from "../../publish/redact/trace.ts";
import type { RedactorOptions } from "../../redact/redactor.ts";

export interface UploadSettings {
  settings: RedactorOptions;
  choices: Choices;
}

function versionOf(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats && `${stats.ctimeMs} ${stats.size}`;
}

export class LiveSettings {
  readonly #sessionId: string;
  #last: { version: string; value: UploadSettings } | undefined;

  constructor(sessionId: string) {
    this.#sessionId = sessionId;
  }

  /** The same object for as long as both files stay as they are. */
  read(): UploadSettings {
    const choicesVersion = versionOf(choicesPath(this.#sessionId));
    const version = `${versionOf(configPath())} ${choicesVersion}`;
    const last = this.#last;
    if (last?.version === version) return last.value;
    const current = localRedaction();
    const settings = { ...current, secrets: union(last?.value.settings.secrets ?? [], current.secrets ?? []) };
    // A file of choices that vanishes, as while `TREC_HOME` is being deleted, must not count as a reset.
    const choices =
      last && !choicesVersion
        ? withPatterns(last.value.choices, settings)
        : updateChoices(this.#sessionId, (stored) => withPatterns(stored, settings));
    this.#last = { version, value: { settings, choices } };
    return this.#last.value;
  }
}
