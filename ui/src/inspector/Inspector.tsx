import { MousePointerClick } from "lucide-react";
import type { JSX } from "react";

import type { DocumentInfo } from "../backend/types";
import { focusEditor } from "../editor/handle";
import { t } from "../messages";
import { Problem } from "../parts/Problem";
import { MATCHES, STATUSES } from "../parts/wording";
import { toggleSideBySide } from "../state/workspace";
import { Candidates } from "./Candidates";
import { Comments } from "./Comments";
import { Findings } from "./Findings";
import { History } from "./History";
import { CulturalNotes, Matches, Terms } from "./Resources";
import { useInspection } from "./useInspection";

/** Draws the current segment's stored trace. */
export function Inspector({ document }: { document: DocumentInfo }): JSX.Element {
  const { value, error, isPrevious } = useInspection();
  return (
    <aside className="inspector" aria-label={t("This segment")} inert={isPrevious}>
      {error !== undefined && <Problem message={error} />}
      {value && (
        <>
          <header>
            <h2>{t("Segment {number}", { number: value.segment.number })}</h2>
            <span className="badge" data-status={value.segment.status}>
              {value.segment.match_kind === null
                ? STATUSES[value.segment.status]
                : MATCHES[value.segment.match_kind].status}
            </span>
          </header>
          <Comments segment={value.segment} />
          <Matches segment={value.segment} document={document} />
          <Terms segment={value.segment} document={document} />
          <CulturalNotes segment={value.segment} document={document} />
          {!value.trace?.candidates.length && !value.trace?.is_from_memory && (
            <div className="empty">
              <MousePointerClick />
              <p>{t("No model has translated this segment. Its candidates appear here once one has.")}</p>
            </div>
          )}
          <Candidates
            key={value.segment.id}
            segment={value.segment}
            trace={value.trace}
            document={document}
          />
          <Findings segment={value.segment} trace={value.trace} />
          {Boolean(value.trace?.candidates.length) && (
            <button
              className="quiet why"
              onClick={() => {
                toggleSideBySide();
                focusEditor();
              }}
            >
              {t("How this draft was chosen")} <kbd>F2</kbd>
            </button>
          )}
          <History segment={value.segment} edits={value.history} language={document.to} />
        </>
      )}
    </aside>
  );
}
