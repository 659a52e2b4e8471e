import { CircleCheck, CircleDashed, Cpu, Pencil } from "lucide-react";
import { type JSX, memo, type MouseEvent } from "react";
import { flushSync } from "react-dom";

import type { DocumentInfo } from "../backend/types";
import { focusEditor, TargetEditor } from "../editor/TargetEditor";
import { Warnings } from "../parts/Problem";
import { Score } from "../parts/Score";
import { SegmentText } from "../parts/SegmentText";
import { STATUSES } from "../parts/wording";
import { goTo } from "../state/editing";
import { useWork } from "../state/work";

const ICONS = { untranslated: CircleDashed, machine: Cpu, edited: Pencil, confirmed: CircleCheck };

export const Row = memo(function Row({
  index,
  document,
}: {
  index: number;
  document: DocumentInfo;
}): JSX.Element | null {
  const segment = useWork((work) => work.segments[index]);
  const isCurrent = useWork((work) => work.current === index);
  const draft = useWork((work) => segment && work.drafts.get(segment.id));
  const isTranslating = useWork((work) => work.job !== null);
  if (!segment) return null;

  const { number, source, placeholders, warnings } = segment;
  const estimate = draft ? null : segment.estimate;
  const target = draft?.target ?? segment.target;
  const status = draft ? "edited" : segment.status;
  const marks = status === "confirmed" && !isCurrent ? null : estimate;
  const Icon = ICONS[status];
  const enter = ({ target: clicked, clientX: x, clientY: y }: MouseEvent): void => {
    // Selecting some of the source, to copy it, must not move the caret.
    if (getSelection()?.isCollapsed === false) return;
    const isInTarget = !isCurrent && clicked instanceof Element && clicked.closest(".target") !== null;
    flushSync(() => goTo(index));
    focusEditor(isInTarget ? { x, y } : undefined);
  };
  return (
    <div
      className="row"
      role="row"
      aria-rowindex={number}
      aria-current={isCurrent}
      data-status={status}
      onClick={enter}
    >
      <span className="number" role="rowheader">
        {number}
      </span>
      <div className="source" role="cell">
        <SegmentText
          content={source}
          language={document.from}
          placeholders={placeholders}
          marks={marks?.dropped}
          markedAs="dropped"
        />
      </div>
      <div className="target" role="cell" lang={document.to.tag} dir={document.to.direction}>
        {isCurrent ? (
          <TargetEditor segment={segment} target={target} language={document.to} />
        ) : status === "untranslated" && isTranslating ? (
          <span className="pending" aria-label="Waiting for the models" />
        ) : (
          <SegmentText
            content={target}
            language={document.to}
            placeholders={placeholders}
            marks={marks?.doubtful}
          />
        )}
        <Warnings warnings={status === "confirmed" && !isCurrent ? [] : warnings} />
      </div>
      <div className="state" role="cell">
        {estimate && <Score estimate={estimate} />}
        <span title={STATUSES[status]} aria-label={STATUSES[status]} role="img">
          <Icon />
        </span>
      </div>
    </div>
  );
});
