import { resolve } from "node:path";
import { HARNESS_NAMES } from "../../agents/harness-names.ts";
import type { AgentSession } from "../../agents/sessions/find.ts";
import { shareFolder } from "../../agents/spool/paths.ts";
import { badInput } from "../../base/errors.ts";
import { keepMemoryFlat, optimizeLate } from "../../base/v8-tuning.ts";
import { parseChoiceFlags } from "../../publish/content/new-choices.ts";
import { parseExpiry } from "../../share/expiry.ts";
import type { LocalShare } from "../../share/local.ts";
import { markPrivate } from "../../share/privacy.ts";
import { Review } from "../../share/review/review.ts";
import { explainSandbox } from "../../share/sandbox.ts";
import { shareAndUpload, shareLocally } from "../../share/share.ts";
import { chooseSessionSource, recordingSource, traceFileSource } from "../../share/source.ts";
import { SERVER_FLAG, TOKEN_FLAG } from "../../share/target.ts";
import { describeExpiryChange, describePublished } from "../../share/wording.ts";
import { CHOICE_FLAGS } from "../choice-flags.ts";
import { defineCommand, type FlagValues, kebabCase } from "../command.ts";
import { INPUT_FILE } from "../common-flags.ts";

const FLAGS = {
  latest: { type: "boolean", help: "The calling agent's session, else this repository's newest (the default)" },
  nativeSessionId: { type: "string", value: "ID", help: 'A session that "trec sessions" lists' },
  trace: { ...INPUT_FILE, help: 'A trace from "trec import" or "trec normalize"' },
  recording: { ...INPUT_FILE, help: "A .trec file or an asciicast, to share alone as a player" },
  ...CHOICE_FLAGS,
  review: { type: "boolean", help: "First see the page and its findings in a browser, and choose there" },
  reset: { type: "boolean", help: "Put back all that was taken out of this session's share before" },
  harness: { type: "choice", choices: HARNESS_NAMES, help: "Choose only among this agent's sessions" },
  live: { type: "boolean", help: "Keep publishing until the session ends" },
  local: { type: "boolean", help: "Write the files, and upload nothing" },
  new: { type: "boolean", help: "Make another link, and leave the earlier one as it is" },
  private: { type: "boolean", help: "Let only the server's members read it, now and in later shares" },
  public: { type: "boolean", help: "Let anyone with the link read it (the default, until --private)" },
  expires: {
    type: "string",
    value: "DURATION",
    help: 'Delete it after this long, such as 12h or 7d; or "never". Alone, it changes nothing else of a link',
  },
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
  ["omit", "recording"],
  ["omitEvent", "recording"],
  ["live", "local"],
  ["local", "new"],
  ["local", "expires"],
  ["local", "public"],
  ["private", "public"],
];

export default defineCommand({
  group: "Sharing",
  summary: "Redact an agent's session, and publish it as a link",
  description:
    "It first writes trace.json, redaction-report.json and preview.html under shares/<session id>/ in TREC_HOME, " +
    "and then uploads that trace. Sharing a session again updates its link. " +
    "What you take out stays out of the session's later shares, until --reset. " +
    "With no selector it takes the calling agent's own session, or else this repository's newest.",
  flags: FLAGS,
  examples: [
    "trec share",
    "trec share --live --expires 7d",
    "trec share --private",
    "trec share --omit 1 --hide Acme",
    "trec share --recording demo.cast",
    "trec share --local --trace trace.json --json",
  ],
  async run(input, context) {
    checkConflicts(input);
    const { nativeSessionId, trace, recording, reset, harness, live, server, token } = input;
    const added = parseChoiceFlags(input);
    const expiresInMs = input.expires === undefined ? undefined : parseExpiry(input.expires);
    const notice = context.json ? undefined : context.notice;
    optimizeLate();
    keepMemoryFlat();
    const source =
      recording !== undefined
        ? recordingSource(recording, (message) => notice?.(message))
        : trace !== undefined
          ? traceFileSource(trace)
          : chooseSessionSource({ nativeSessionId, harness });
    if (live && !source.session?.spool) {
      const hint = 'Share it once without --live. To record later sessions, run "trec init".';
      throw badInput("not_recorded", `Session ${source.sessionId} is not recorded, so its end cannot be seen.`, hint);
    }
    // The address is needed with --json too.
    const review = input.review
      ? new Review({ isLocal: input.local, isLive: live, makesPublic: input.public, notice: context.notice })
      : undefined;
    const request = { source, added, review, reset, server, token, notice, interruption: () => context.interruption() };
    try {
      // First, so that the session is private for a running uploader and a later share even if this one fails.
      if (input.private) markPrivate(source.sessionId);
      if (input.local) {
        const local = await shareLocally(request);
        notice?.("Nothing was uploaded. No rules find every secret, so read the preview before you pass it on.");
        if (input.private)
          notice?.("A link that exists already stays as it is, until the next upload makes it private.");
        const { preview, trace, report } = local.files;
        await review?.finish({ status: "saved", detail: preview });
        return context.result({ url: null, id: null, ...summary(local) }, [preview, trace, report].join("\n"));
      }
      const access = (["private", "public"] as const).find((flag) => input[flag]);
      const upload = { isNew: input.new, isLive: live, isFromFile: trace !== undefined, access, expiresInMs };
      const { published, local } = await shareAndUpload({ ...request, ...upload });
      notice?.(local ? describePublished(published) : describeExpiryChange(published));
      const written = local ? summary(local) : { dir: shareFolder(source.sessionId) };
      await review?.finish({ status: "published", detail: published.url });
      context.result({ ...published, ...written }, published.url);
    } catch (error) {
      await review?.fail(error);
      throw explainSandbox(error, wordsOutside(input, source.session));
    }
  },
});

const isGiven = (value: Input[keyof Input]) =>
  Array.isArray(value) ? value.length > 0 : value !== undefined && value !== false;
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

/** The arguments that repeat this command in another terminal, which lacks the agent's variables and folder. */
function wordsOutside(input: Input, session: AgentSession | undefined): string[] {
  const { trace, recording, live, local, expires, server = process.env.TREC_SERVER } = input;
  const { omit, omitEvent, hide, noTerminals, review, reset } = input;
  const files = { trace: trace && resolve(trace), recording: recording && resolve(recording) };
  const source = { harness: session?.harness, nativeSessionId: session?.id, ...files };
  const link = { new: input.new, private: input.private, public: input.public, expires, server };
  const flags = Object.entries({ ...source, omit, omitEvent, hide, noTerminals, review, reset, live, local, ...link });
  const given = flags.flatMap(([key, values]) =>
    [values].flat().flatMap((value) => (value ? [[key, value] as const] : [])),
  );
  return ["share", ...given.flatMap(([key, value]) => (value === true ? flagName(key) : [flagName(key), `${value}`]))];
}
