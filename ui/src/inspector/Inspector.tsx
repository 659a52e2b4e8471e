import { MousePointerClick } from "lucide-react";
import type { JSX } from "react";

import type { DocumentInfo } from "../backend/types";
import { PolicyEstimates } from "../ensemble/PolicyEstimates";
import { Problem, Warnings } from "../parts/Problem";
import { followsDqn, MATCHES, STATUSES } from "../parts/wording";
import { Candidates } from "./Candidates";
import { ChoicePanel } from "./ChoicePanel";
import { Comments } from "./Comments";
import { History } from "./History";
import { CulturalNotes, Matches, Terms } from "./Resources";
import { Standings } from "./Standings";
import { useInspection } from "./useInspection";

/** Draws the current segment's stored trace. */
export function Inspector({ document }: { document: DocumentInfo }): JSX.Element {
  const { value, error, isPrevious } = useInspection();
  return (
    <aside className="inspector" aria-label="This segment" inert={isPrevious}>
      {error !== undefined && <Problem message={error} />}
      {value && (
        <>
          <header>
            <h2>Segment {value.segment.number}</h2>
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
              <p>No model has translated this segment. Candidates and the reasons for them appear here.</p>
            </div>
          )}
          <Candidates
            key={value.segment.id}
            segment={value.segment}
            trace={value.trace}
            document={document}
          />
          {value.trace && followsDqn(value.trace.policy) ? (
            <PolicyEstimates segment={value.segment.id} trace={value.trace} />
          ) : (
            value.trace?.choice && (
              <div>
                <ChoicePanel choice={value.trace.choice} failures={value.trace.failures} />
                <Warnings warnings={value.trace.notes} />
              </div>
            )
          )}
          <Standings document={document.id} />
          <History segment={value.segment} edits={value.history} language={document.to} />
        </>
      )}
    </aside>
  );
}
