/** Finds the keys and tokens whose form a vendor has fixed, with none of the rules that guess. */

import { AnchorScanner } from "./anchors.ts";
import { settle } from "./ranges.ts";
import type { SecretMatch } from "./rule.ts";
import { vendorRules } from "./rules/vendors.ts";

let anchors: AnchorScanner | undefined;

/** In order, and not overlapping. */
export function vendorKeysIn(text: string): SecretMatch[] {
  const found: SecretMatch[] = [];
  const hide = (start: number, end: number, rule: string) => void found.push({ start, end, rule });
  anchors ??= new AnchorScanner(vendorRules);
  anchors.scan(text, { hide, hideEverywhere: hide, learn() {}, learnSetting() {}, doubt() {} });
  return settle(text, found);
}
