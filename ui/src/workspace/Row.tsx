import { BookMarked, CircleCheck, CircleDashed, Cpu, Lock, MessageSquare, Pencil } from "lucide-react";
import { type JSX, memo, type MouseEvent, useCallback, useState } from "react";
import { flushSync } from "react-dom";

import { backend } from "../backend/commands";
import type { DocumentInfo, TextSpan } from "../backend/types";
import { useQuery } from "../backend/useQuery";
import { describePlace } from "../delivery/places";
import { focusEditor } from "../editor/handle";
import { TargetEditor } from "../editor/TargetEditor";
import { t } from "../messages";
import { Warnings } from "../parts/Problem";
import { Score } from "../parts/Score";
import { SegmentText } from "../parts/SegmentText";
import { FILLED_FROM, MATCHES, STATUSES } from "../parts/wording";
import { goTo } from "../state/editing";
import { dismissFinding } from "../state/findings";
import { runInBackground } from "../state/notices";
import { useWorkspace } from "../state/workspace";
import { Learning, originOf } from "./Learning";

const ICONS = { untranslated: CircleDashed, machine: Cpu, edited: Pencil, confirmed: CircleCheck };

const NOTHING_FOUND: [TextSpan[], TextSpan[]] = [[], []];

export const Row = memo(function Row({
  index,
  document,
}: {
  index: number;
  document: DocumentInfo;
}): JSX.Element {
  const segment = useWorkspace((workspace) => workspace.segments[index]);
  const isCurrent = useWorkspace((workspace) => workspace.current === index);
  const draft = useWorkspace((workspace) => segment && workspace.drafts.get(segment.id));
  const isUnsaved = useWorkspace((workspace) => draft !== undefined && workspace.saveFailure !== null);
  const isTranslating = useWorkspace((workspace) => workspace.job !== null);
  const query = useWorkspace((workspace) => workspace.review.query);
  const find = useCallback(
    () => (segment ? backend.occurrences(segment.id, query) : Promise.resolve(NOTHING_FOUND)),
    [segment, query],
  );
  const answer = useQuery(query.text === "" ? null : find);
  const [inSource, inTarget] = (!answer.isStale && answer.value) || NOTHING_FOUND;
  const [shownOrigin, showOrigin] = useState<number | null>(null);
  if (!segment) return <div className="row loading" role="row" aria-busy />;

  const { number, source, placeholders, warnings } = segment;
  const estimate = draft ? null : segment.estimate;
  const target = draft?.target ?? segment.target;
  const status = draft ? "edited" : segment.status;
  const marks = status === "confirmed" && !isCurrent ? null : estimate;
  const learned = draft ? null : segment.learned;
  const match = draft || segment.match_kind === null ? null : MATCHES[segment.match_kind];
  const Icon = segment.is_locked ? Lock : match ? BookMarked : ICONS[status];
  const standing = segment.is_locked ? t("Locked") : (match?.status ?? STATUSES[status]);
  const badge = match ?? (segment.filled_from && FILLED_FROM[segment.filled_from]);
  const place = describePlace(segment.metadata.place);
  // A conflict comes first, and only confirming settles it.
  const conflicts = Number(segment.has_conflict);
  const dismiss = (warning: string): void => runInBackground(dismissFinding(document.id, number, warning));
  const enter = ({ target: clicked, clientX: x, clientY: y }: MouseEvent): void => {
    // Selecting some of the source, to copy it, must not move the caret.
    if (getSelection()?.isCollapsed === false) return;
    const isInTarget = !isCurrent && clicked instanceof Element && clicked.closest(".target") !== null;
    if (clicked instanceof Element && clicked.closest(".word-menu")) return;
    const origin = clicked instanceof Element ? originOf(segment, clicked) : undefined;
    if (origin !== undefined) showOrigin(origin);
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
          marks={{ dropped: marks?.dropped, term: segment.terms.map(({ span }) => span), found: inSource }}
        />
        {place && (
          <p className="hint place">
            <bdi>{place}</bdi>
          </p>
        )}
        {segment.metadata.notes.map((note, at) => (
          <p key={at} className="hint note" dir="auto">
            {note}
          </p>
        ))}
      </div>
      <div className="target" role="cell" lang={document.to.tag} dir={document.to.direction}>
        {isCurrent ? (
          <TargetEditor
            key={`${segment.id} ${segment.is_locked}`}
            segment={segment}
            target={target}
            language={document.to}
            found={inTarget}
          />
        ) : status === "untranslated" && isTranslating && !segment.is_locked ? (
          <span className="pending" aria-label={t("Waiting for the models")} />
        ) : (
          <SegmentText
            content={target}
            language={document.to}
            placeholders={placeholders}
            marks={{
              doubtful: marks?.doubtful,
              found: draft ? [] : inTarget,
              learned: learned?.borrowings.map(({ span }) => span),
            }}
          />
        )}
        {isCurrent && learned && (
          <Learning
            segment={segment}
            learned={learned}
            document={document}
            shown={shownOrigin}
            onShow={showOrigin}
          />
        )}
        <Warnings warnings={warnings.slice(0, conflicts)} />
        <Warnings warnings={warnings.slice(conflicts)} onDismiss={isCurrent ? dismiss : undefined} />
      </div>
      <div className="state" role="cell">
        {estimate && <Score estimate={estimate} document={document} />}
        {isUnsaved && <span className="badge unsaved">{t("Unsaved")}</span>}
        {badge && !draft && status !== "confirmed" && (
          <span className="badge" title={badge.about}>
            {badge.name}
          </span>
        )}
        {segment.comments > 0 && (
          <MessageSquare
            aria-label={t("{comments, plural, one {# comment} other {# comments}}", {
              comments: segment.comments,
            })}
          />
        )}
        <span title={standing} aria-label={standing} role="img">
          <Icon />
        </span>
      </div>
    </div>
  );
});
