/** What a wait asks of the screen: its region is there, its text shows or is gone, and it has changed. */

import { badInput } from "../../base/errors.ts";
import { sameScreen } from "../../screen/compare.ts";
import { cropFrame } from "../../screen/crop.ts";
import type { Frame } from "../../screen/frame.ts";
import { compileRegion, describeRegion } from "../../screen/region.ts";
import type { WaitRequest, WaitResult } from "../contract.ts";
import type { Answer } from "./answer.ts";
import { compilePatterns, describePatterns, nthOf, patternsOf } from "./pattern.ts";

/** A condition that does not hold. `what` starts a sentence, and `why` is whole sentences that follow it. */
export interface Unmet {
  what: string;
  why?: string;
}

/** `unmet` is a function, since the words are needed only for an error. */
type Verdict = { found: Pick<WaitResult, "match" | "index">; unmet?: undefined } | { unmet: () => Unmet };

const capitalized = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * Checks the request, and returns a function that judges one screen. `before` is the screen before the last input.
 * With `answer`, text is looked for there, unless the request is about a region or about text that is gone.
 */
export function compileCondition(request: WaitRequest, before: Frame, answer?: Answer): (frame: Frame) => Verdict {
  const { gone = false, change, idle, exit, prompt, pane } = request;
  const patterns = patternsOf(request);
  const hasText = patterns.length > 0;
  const needsText = request.regex || request.nth !== undefined;
  if (!hasText && (needsText || (pane === undefined && (gone || !(change || idle || exit || prompt))))) {
    const hint = "Give some text, or one of --prompt, --pane, --change, --idle and --exit.";
    throw badInput("usage", "There is nothing to wait for.", hint);
  }
  const search = compilePatterns(patterns);
  const nth = nthOf(request);
  const locate = compileRegion(request);
  const region = describeRegion(request);
  const regionSubject = capitalized(region || "the screen");

  /** The region of a screen, which is undefined if that screen does not have it. */
  const partOf = (frame: Frame) => {
    if (!locate) return frame;
    const { area } = locate(frame);
    return area && cropFrame(frame, area);
  };
  const partBefore = change ? partOf(before) : undefined;
  const isUnchanged = (frame: Frame) => {
    const part = partBefore && partOf(frame);
    return part !== undefined && partBefore !== undefined && sameScreen(part, partBefore);
  };

  const textUnmet = (count: number): Unmet => {
    const subject = (nth > 0 ? `Match ${nth} of ` : "") + describePatterns(patterns);
    const place = region && ` ${gone ? "from" : "in"} ${region}`;
    const why = nth > 0 ? `Matches count from 0, and the screen has ${count}.` : answer?.whyNot;
    return { what: `${subject} did not ${gone ? "go away" : "appear"}${place}`, why };
  };

  return (frame) => {
    const { area, missing } = locate?.(frame) ?? {};
    if (gone && !hasText) {
      if (missing?.code === "no_pane") return { found: { match: null } };
      return { unmet: () => ({ what: `${regionSubject} did not go away`, why: missing?.message }) };
    }
    // Text is not gone from a pane that is missing, or a misspelt title would pass.
    if (missing) return { unmet: () => ({ what: `${regionSubject} was not found`, why: missing.message }) };
    const matches = (hasText && !locate && !gone && answer?.find(search)) || search(frame.lines, area);
    const chosen = matches[nth];
    if (hasText && (chosen !== undefined) === gone) return { unmet: () => textUnmet(matches.length) };
    if (isUnchanged(frame)) return { unmet: () => ({ what: `${regionSubject} did not change` }) };
    return { found: chosen && request.texts ? chosen : { match: chosen?.match ?? null } };
  };
}
