import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { traceAtif } from "../../src/viewer/export/atif.ts";
import { traceMarkdown } from "../../src/viewer/export/markdown.ts";
import { prose } from "../../src/viewer/export/markdown-text.ts";
import { HOSTILE_EVENTS, HOSTILE_HEADER, injected } from "./hostile.ts";
import { call, DEMO, HEADER, prompt, reply, shell, thread, usage } from "./sessions.ts";

const markdownOf = (events, header = HEADER) => [...traceMarkdown({ header, events })].join("");
const atifOf = (events) => JSON.parse([...traceAtif({ header: HEADER, events })].join(""));

describe("Markdown", () => {
  test("tells the session in order", () => {
    const markdown = markdownOf(DEMO);
    expect(markdown.match(/^##? .*/gm)).toEqual([
      "# Fix rounding in cart totals",
      "## Prompt 1",
      "## Prompt 2 (undone)",
      "## Prompt 3",
      "## Subagent Explore: Check the invoice code",
    ]);
    expect(markdown).toContain("- **Tokens:** 103,370 (6,300 input, 96,100 cache read, 0 cache write, 970 output)");
    expect(markdown).toContain("<summary><b>Run</b> <code>npm test -- cart</code> — <b>exit 1</b></summary>");
    expect(markdown).toContain("```text\n ✓ adds an item\n ✗ taxes three items\n");
    expect(markdown).toContain("```diff\n@@ -12,4 +12,5 @@\n");
    expect(markdown).toContain("- [x] Find every caller of total()\n- [ ] Convert the invoice _(in progress)_");
  });

  test("puts a script inside the call that it made", () => {
    const [script, scriptDone] = call("s", "exec", "script", "run()", "raw");
    const [inner, innerDone] = shell("c", "ls", "a.ts");
    expect(
      markdownOf(thread([script, { ...inner, parentCallId: "s" }, innerDone, scriptDone])).match(/<b>\w+|<\/details>/g),
    ).toEqual(["<b>Run", "<b>Script", "</details>", "</details>"]);
  });

  test.each([
    { given: "Use `Map<K, V>` or `a[0]`.", written: "Use <code>Map&lt;K, V&gt;</code> or `a[0]`." },
    { given: "**a** < b, [docs](https://example.com)", written: "**a** < b, [docs](https://example.com)" },
    { given: "1. Run:\n   ~~~sh\n   a <b\n   ~~~", written: "1. Run:\n\n```sh\na <b\n```" },
    { given: "````\n```\nopen", written: "````\n```\nopen\n````" },
    { given: "# Top", written: "### Top" },
  ])("keeps the formatting of $given", ({ given, written }) => {
    expect(prose(given)).toBe(written);
  });

  test("lets no markup through from any field", () => {
    const markdown = markdownOf(HOSTILE_EVENTS, HOSTILE_HEADER);
    expect(injected(markdown)).toEqual([]);
    expect(markdown).not.toMatch(/[\x1b\x07\u202e]/);
    expect(injected("<img src=x> [a](javascript:b)")).toHaveLength(2);
  });
});

describe("ATIF", () => {
  test("has one step for each response, with its calls, results and tokens", () => {
    const { schema_version, agent, steps, final_metrics } = atifOf(DEMO);
    expect({ schema_version, agent }).toEqual({
      schema_version: "ATIF-v1.7",
      agent: { name: "claude-code", version: "2.1.0", model_name: "demo-model" },
    });
    expect(steps.map(({ source }) => source[0]).join("")).toBe("uaaaauassuaassa");
    expect(steps.map(({ step_id }) => step_id)).toEqual(steps.map((_, i) => i + 1));
    expect(steps[1]).toMatchObject({
      message: "",
      model_name: "demo-model",
      reasoning_content: "Prices are probably summed as floats.\n\nThe tests will tell.",
      tool_calls: [{ tool_call_id: "c1", function_name: "Bash", arguments: { command: "npm test -- cart" } }],
      observation: { results: [{ source_call_id: "c1", extra: { is_error: true, exit_code: 1 } }] },
      metrics: { prompt_tokens: 18_900, cached_tokens: 18_000, completion_tokens: 140 },
    });
    expect(steps.filter(({ extra }) => extra.undone).map(({ step_id }) => step_id)).toEqual([6, 7, 8]);
    expect(final_metrics).toMatchObject({ total_prompt_tokens: 98_400, total_completion_tokens: 880, total_steps: 15 });
  });

  test("embeds a subagent, and refers to it from the call that started it", () => {
    const { steps, subagent_trajectories } = atifOf(DEMO);
    expect(steps[11].observation.results[0].subagent_trajectory_ref).toEqual([{ trajectory_id: "x1" }]);
    expect(subagent_trajectories).toMatchObject([
      { trajectory_id: "x1", final_metrics: { total_prompt_tokens: 4000 } },
    ]);
  });

  test("nests a subagent's subagent in it, and survives two that start each other", () => {
    const agent = (name: string, callId: string) =>
      thread([{ kind: "subagent", callId }, ...shell(name, "spawn", "")], name);
    const threads = [agent("a", "b"), agent("b", "main"), agent("c", "d"), agent("d", "c")];
    const shape = ({ trajectory_id = "main", subagent_trajectories = [] }) => [
      trajectory_id,
      ...subagent_trajectories.map(shape),
    ];
    expect(shape(atifOf([...thread(shell("main", "spawn", "")), ...threads.flat()]))).toEqual([
      "main",
      ["b", ["a"]],
      ["c"],
      ["d"],
    ]);
  });

  test("adds up a response whose count grew, and keeps its parallel calls together", () => {
    const [[one, oneDone], [two, twoDone]] = [shell("1", "a", "A"), shell("2", "b", "B")];
    const { steps } = atifOf(
      thread([one, usage("r", 9, 0, 4), { ...two, input: "raw" }, usage("r", 0, 0, 57), twoDone, oneDone]),
    );
    expect(steps).toMatchObject([
      {
        tool_calls: [{ arguments: { command: "a" } }, { arguments: { input: "raw" } }],
        observation: { results: [{ content: "A" }, { content: "B" }] },
        metrics: { prompt_tokens: 9, completion_tokens: 61 },
      },
    ]);
  });

  test("keeps a response whole when a result falls between its calls", () => {
    const [one, oneDone] = shell("1", "a", "A");
    const { steps } = atifOf(
      thread([one, usage("r", 9, 0, 4), oneDone, ...shell("2", "b", "B"), reply("Both."), usage("s", 1, 0, 1)]),
    );
    expect(steps.map(({ message, tool_calls = [] }) => [message, tool_calls.length])).toEqual([
      ["", 2],
      ["Both.", 0],
    ]);
  });

  test("separates threads however they interleave", () => {
    fc.assert(
      fc.property(fc.array(fc.constantFrom(undefined, "a", "b")), (agents) => {
        const root = atifOf(thread(agents.map((agent, i) => ({ ...prompt(String(i)), agent }))));
        for (const { trajectory_id, steps } of [root, ...(root.subagent_trajectories ?? [])]) {
          const own = agents.flatMap((agent, i) => (agent === trajectory_id ? String(i) : []));
          expect(steps.map(({ message }) => message)).toEqual(own.length > 0 ? own : [""]);
        }
        expect(root.subagent_trajectories?.length ?? 0).toBe(new Set(agents.filter(Boolean)).size);
      }),
    );
  });
});
