/** One value that redaction hid or doubted. The review page uses this type, so this file imports nothing. */

export interface Finding {
  value: string;
  /** Put this in the option `restored` to show the value. */
  digest: string;
  /** The rule's name, such as `github-token`, `password` or `email`. */
  kind: string;
  /** What stands in the value's place. Undefined for a doubtful string that is shown. */
  mark: string | undefined;
  /** Its score was near the line between hiding and showing. */
  isDoubtful: boolean;
  /** The events that hold it: their ids, a terminal's id for its screens, and `session` for the header. */
  events: string[];
}
