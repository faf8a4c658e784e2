/** Looks at the screen as it is now, without waiting. A region that is not there is an error. */

import type { ScreenArea } from "../../screen/crop.ts";
import type { Match } from "../../screen/find.ts";
import { compileRegion, type RegionQuery } from "../../screen/region.ts";
import type { FindRequest } from "../contract.ts";
import type { HostedProgram } from "../program/hosted-program.ts";
import { failure } from "./failures.ts";
import { compilePatterns, nthOf } from "./pattern.ts";

/** Where the region is. Undefined if the request names none. */
export function areaNow(program: HostedProgram, region: RegionQuery): ScreenArea | undefined {
  const { area, missing } = compileRegion(region)?.(program.terminal.frame()) ?? {};
  if (missing) throw failure(program, missing.code, missing.message, missing.advice);
  return area;
}

export function findNow(program: HostedProgram, request: FindRequest): Match[] {
  const search = compilePatterns([request]);
  const nth = nthOf(request);
  const matches = search(program.terminal.frame().lines, areaNow(program, request)).map(({ match }) => match);
  return request.nth === undefined ? matches : matches.slice(nth, nth + 1);
}
