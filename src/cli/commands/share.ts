import { resolve } from "node:path";
import { badInput } from "../../base/errors.ts";
import { keepMemoryFlat, optimizeLate } from "../../base/v8-tuning.ts";
import { parseExpiry } from "../../share/expiry.ts";
import { type LocalShare, writeLocalShare } from "../../share/local.ts";
import { writeLocalRecording } from "../../share/recording.ts";
import { explainSandbox } from "../../share/sandbox.ts";
import { SERVER_FLAG, TOKEN_FLAG } from "../../share/target.ts";
import { uploadShare } from "../../share/upload.ts";
import { describeLocal, describePublished } from "../../share/wording.ts";
import { openTrace } from "../../trace/open.ts";
import { localRedaction, terminalChoice } from "../../trace/redact/trace.ts";
import { HARNESS_NAMES } from "../../trace/schema.ts";
import { type AgentSession, chooseSession } from "../../trace/sessions.ts";
import { defineCommand, type FlagValues, kebabCase } from "../command.ts";

const FLAGS = {
  latest: { type: "boolean", help: "The calling agent's session, else this repository's newest (the default)" },
  nativeSessionId: { type: "string", value: "ID", help: 'A session that "trec sessions" lists' },
  trace: { type: "string", value: "FILE", path: "input", help: 'A trace from "trec import" or "trec normalize"' },
  recording: {
    type: "string",
    value: "FILE",
    path: "input",
    help: "A .trec file or an asciicast, to share alone as a player",
  },
  noTerminals: { type: "boolean", help: "Leave out the terminals that the agent drove" },
  harness: { type: "choice", choices: HARNESS_NAMES, help: "Choose only among this agent's sessions" },
  live: { type: "boolean", help: "Keep publishing until the session ends" },
  local: { type: "boolean", help: "Write the files, and upload nothing" },
  new: { type: "boolean", help: "Make another link, and leave the earlier one as it is" },
  expires: { type: "string", value: "DURATION", help: 'Delete it after this long, such as 12h or 7d; or "never"' },
  server: SERVER_FLAG,
  token: TOKEN_FLAG,
} as const;

type Input = FlagValues<typeof FLAGS>;

/** At most one flag of each row may be given. */
const EXCLUSIVE: (keyof Input)[][] = [
  ["latest", "nativeSessionId", "trace", "recording"],
  ["live", "trace", "recording"],
  ["harness", "recording"],
  ["noTerminals", "recording"],
  ["live", "local"],
  ["local", "new"],
  ["local", "expires"],
];

export default defineCommand({
  group: "Sharing",
  summary: "Redact an agent's session, and publish it as a link",
  description:
    "It first writes trace.json, redaction-report.json and preview.html under shares/<session id>/ in TREC_HOME, " +
    "and then uploads that trace. Sharing a session again updates its link. " +
    "With no selector it takes the calling agent's own session, or else this repository's newest.",
  flags: FLAGS,
  examples: [
    "trec share",
    "trec share --live --expires 7d",
    "trec share --recording demo.cast",
    "trec share --local --trace trace.json --json",
  ],
  async run(input, context) {
    checkConflicts(input);
    const { nativeSessionId, trace, recording, noTerminals, harness, live, server, token } = input;
    const expiresInMs = input.expires === undefined ? undefined : parseExpiry(input.expires);
    const session = (trace ?? recording) === undefined ? chooseSession({ nativeSessionId, harness }) : undefined;
    if (live && !session?.spool) {
      const hint = 'Share it once without --live. To record later sessions, run "trec init".';
      throw badInput("not_recorded", `Session ${session?.id} is not recorded, so its end cannot be seen.`, hint);
    }
    optimizeLate();
    keepMemoryFlat();
    const notice = (message: string) => context.json || context.notice(message);
    try {
      const source = session ? { session } : { trace: trace ?? "" };
      const interruption = () => context.interruption();
      const how = { redaction: localRedaction(token), terminals: terminalChoice(source, noTerminals), interruption };
      const local = await (recording === undefined
        ? writeLocalShare(openTrace(source), how)
        : writeLocalRecording(recording, how, notice));
      notice(describeLocal(local));
      if (input.local) {
        notice("Nothing was uploaded. No rules find every secret, so read the preview before you pass it on.");
        const { preview, trace, report } = local.files;
        return context.result({ url: null, id: null, ...summary(local) }, [preview, trace, report].join("\n"));
      }
      const kind = { isNew: input.new, isLive: live, isFromFile: !session, hasTerminals: !noTerminals };
      const options = { ...kind, server, token, expiresInMs, signal: interruption() };
      const published = await uploadShare(local, options, context.json ? undefined : context.notice);
      notice(describePublished(published));
      context.result({ ...published, ...summary(local) }, published.url);
    } catch (error) {
      throw explainSandbox(error, wordsOutside(input, session));
    }
  },
});

const isGiven = (value: string | boolean | undefined) => value !== undefined && value !== false;
const flagName = (key: string) => `--${kebabCase(key)}`;

function checkConflicts(input: Input): void {
  const conflict = EXCLUSIVE.map((keys) => keys.filter((key) => isGiven(input[key]))).find(({ length }) => length > 1);
  if (conflict) throw badInput("usage", `${conflict.map(flagName).join(" and ")} do not go together.`, "Keep one.");
}

function summary({ dir, files, header, report, skipped }: LocalShare) {
  const { events, totals, cuts, attachmentsLeftOut, terminals } = report;
  const redaction = { totals, eventsCut: cuts.length, attachmentsLeftOut, terminals };
  return { dir, files, session: header, events, redaction, skipped };
}

/** This command for another terminal, which has neither the agent's session nor, as a rule, its folder. */
function wordsOutside(input: Input, session: AgentSession | undefined): string[] {
  const { trace, recording, noTerminals, live, local, expires, server = process.env.TREC_SERVER } = input;
  const files = { trace: trace && resolve(trace), recording: recording && resolve(recording) };
  const source = { harness: session?.harness, nativeSessionId: session?.id, ...files };
  const flags = Object.entries({ ...source, noTerminals, live, local, new: input.new, expires, server });
  const given = flags.filter(([, value]) => value);
  return ["share", ...given.flatMap(([key, value]) => (value === true ? flagName(key) : [flagName(key), `${value}`]))];
}
