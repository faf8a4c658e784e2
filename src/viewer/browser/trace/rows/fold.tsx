/** The pieces that most rows are made of. */

import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { Attachment } from "../../../../trace/schema.ts";
import { attachmentNote } from "../../../wording.ts";
import { Icon } from "../../shared/icon.tsx";
import { displayedRow, hasFailed, isOpen, type TraceRow } from "../row.ts";
import { placeholdersIn, Text } from "../text/text.tsx";
import type { ViewState } from "../view-state.ts";

export interface RowProps {
  row: TraceRow;
  view: ViewState;
}

export interface Heading {
  icon: string;
  verb: string;
  subject: string;
  /** "code" and "path" use a fixed-width font. A "path" that does not fit loses its start, not its file name. */
  variant?: "code" | "path";
}

interface FoldProps extends RowProps, Heading {
  /** Stands at the end of the line. */
  facts?: ComponentChildren;
  /** Shows under the line while it is folded. */
  preview?: string;
  children?: ComponentChildren;
}

/** A one-line heading that unfolds to show `children`. */
export function Fold({ row, view, icon, verb, subject, variant, facts, preview, children }: FoldProps) {
  const open = isOpen(row);
  const { event, parts } = displayedRow(row);
  const placeholders = useMemo(() => placeholdersIn([event, parts]), [event, parts, parts.length]);
  return (
    <div class={`fold ${hasFailed(row) ? "failed" : ""}`}>
      <button type="button" class="fold-line" aria-expanded={open} onClick={() => view.toggle(row)}>
        <Icon name={icon} />
        <Text tag="span" class="verb" text={verb} />{" "}
        <span class="subject" data-variant={variant}>
          <bdi dir="ltr">
            <Text text={subject} />
          </bdi>
        </span>{" "}
        <span class="facts">
          {!open && placeholders && <span class="badge warn">{placeholders}</span>}
          {facts}
        </span>
      </button>
      {!open && preview && <Text tag="div" class="preview" text={preview} />}
      {open && children && <div class="fold-body">{children}</div>}
    </div>
  );
}

export function Attachments({ attachments }: { attachments: Attachment[] | undefined }) {
  return attachments?.map((attachment, i) => (
    <p class="attachment" key={i}>
      <Icon name="image" />
      <Text text={attachmentNote(attachment)} />
    </p>
  ));
}
