/** Keeps long text short until the reader, or their search, asks for the rest. */

import { type ComponentChildren, createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import { plural } from "../../../../base/plural.ts";
import { contains } from "../select.ts";
import { placeholdersIn } from "./text.tsx";

/** The search pattern, provided only inside the selected row. */
export const ActiveSearch = createContext<RegExp | undefined>(undefined);

/** The open state of folded content. It is also open while the content matches the search. */
function useUnfolded(content: unknown): [isOpen: boolean, setOpen: (isOpen: boolean) => void] {
  const [isOpen, setOpen] = useState(false);
  const search = useContext(ActiveSearch);
  return [isOpen || (search !== undefined && contains(content, search)), setOpen];
}

/** The budget of characters for each line, so that a few very long lines are shortened too. */
const LINE_CHARACTERS = 200;

interface ClampProps {
  text: string;
  lines: number;
  children(shown: string): ComponentChildren;
}

export function Clamp({ text, lines, children }: ClampProps) {
  const [isOpen, setOpen] = useUnfolded(text);
  const all = text.split("\n");
  // Hiding only a few lines would save no room.
  const start = (all.length > lines + 6 ? all.slice(0, lines).join("\n") : text).slice(0, lines * LINE_CHARACTERS);
  const isLong = start.length < text.length;
  const placeholders = isLong && !isOpen && placeholdersIn(text.slice(start.length));
  return (
    <>
      {children(isOpen ? text : start)}
      {isLong && (
        <button type="button" class="more" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? "Show less" : `Show all${all.length > lines ? ` ${plural(all.length, "line")}` : ""}`}
          {placeholders && <span class="badge warn">{placeholders}</span>}
        </button>
      )}
    </>
  );
}

/** Secondary content, folded behind a label. */
export function Aside({ label, content, children }: { label: string; content: unknown; children: ComponentChildren }) {
  const [isOpen, setOpen] = useUnfolded(content);
  return (
    <>
      <button type="button" class="more aside" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {label}
      </button>
      {isOpen && children}
    </>
  );
}
