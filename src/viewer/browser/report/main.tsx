/** The report of `trec diff` and `trec verify`: comparisons in order, with the failed ones open. */

import { useState } from "preact/hooks";
import type { ReportAbout, ReportItem } from "../../stills-data.ts";
import { Bar, Footer, startPage, useKeys } from "../stills/still.tsx";
import { Comparison } from "./comparison.tsx";
import "./report.css";

function moveFocus(step: 1 | -1): void {
  const rows = [...document.querySelectorAll<HTMLElement>(".comparison > summary")];
  const at = rows.findIndex((row) => row.parentElement?.contains(document.activeElement));
  const next = rows[at < 0 ? 0 : at + step];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "start" });
}

function Report({ items, about }: { items: ReportItem[]; about: ReportAbout }) {
  const failed = items.filter((item) => !item.passed).length;
  const passed = items.length - failed;
  const [showsPassed, setShowsPassed] = useState(failed === 0 || passed <= 10);
  const [marked, setMarked] = useState(true);
  const [swapped, setSwapped] = useState(false);
  const switches = [
    { key: "p", name: "Passed", does: "show what passed", isOn: showsPassed, set: setShowsPassed },
    { key: "m", name: "Marks", does: "mark the cells", isOn: marked, set: setMarked },
    { key: "s", name: "Swap", does: "swap the sides", isOn: swapped, set: setSwapped },
  ].filter(({ key }) => key === "m" || (failed > 0 && (key === "s" || passed > 0)));
  useKeys({
    j: () => moveFocus(1),
    k: () => moveFocus(-1),
    ...Object.fromEntries(switches.map(({ key, isOn, set }) => [key, () => set(!isOn)])),
  });
  const shown = [...items.entries()].filter(([, item]) => showsPassed || !item.passed);
  const status = (
    <>
      {failed > 0 && <b class="count bad">{failed} failed</b>} {passed > 0 && <b class="count good">{passed} passed</b>}
    </>
  );
  return (
    <>
      <Bar title={about.title} status={status}>
        {switches.map(({ key, name, does, isOn, set }) => (
          <button type="button" class="tool" aria-pressed={isOn} title={`${does} (${key})`} onClick={() => set(!isOn)}>
            {name}
          </button>
        ))}
      </Bar>
      <main class={marked ? "marked" : ""}>
        {shown.map(([index, item]) => (
          <Comparison key={index} item={item} labels={about.labels} swapped={swapped} isAlone={items.length === 1} />
        ))}
        {items.length === 0 && <p class="empty">Nothing was compared.</p>}
      </main>
      <Footer
        leftOut={about.leftOut}
        keys={[["j", "next"], ["k", "previous"], ...switches.map(({ key, does }): [string, string] => [key, does])]}
      />
    </>
  );
}

void startPage<ReportItem, ReportAbout>((items, about) => <Report items={items} about={about} />);
