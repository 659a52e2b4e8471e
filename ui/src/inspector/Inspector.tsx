import { MousePointerClick } from "lucide-react";
import { type JSX, useCallback } from "react";

import { backend } from "../backend/commands";
import type { DocumentInfo } from "../backend/types";
import { useAnswer } from "../backend/useAnswer";
import { Problem } from "../parts/Problem";
import { STATUSES } from "../parts/wording";
import { currentSegment, useWork } from "../state/work";
import { Candidates } from "./Candidates";
import { ChoicePanel } from "./ChoicePanel";
import { History } from "./History";
import { Standings } from "./Standings";

/** Draws the current segment's stored trace. */
export function Inspector({ document }: { document: DocumentInfo }): JSX.Element {
  const current = useWork(currentSegment);
  const changes = useWork((work) => work.changes);
  // One answer, so that a segment is never shown with another's candidates.
  const ask = useCallback(async () => {
    if (!current) return null;
    return {
      segment: current,
      trace: await backend.trace(current.id),
      history: await backend.history(current.id),
    };
  }, [current]);
  const { value, error } = useAnswer(ask, changes);
  return (
    <aside className="inspector" aria-label="This segment" inert={value?.segment.id !== current?.id}>
      {error !== undefined && <Problem message={error} />}
      {value && (
        <>
          <header>
            <h2>Segment {value.segment.number}</h2>
            <span className="badge" data-status={value.segment.status}>
              {STATUSES[value.segment.status]}
            </span>
          </header>
          {!value.trace?.candidates.length && (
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
          {value.trace?.choice && <ChoicePanel choice={value.trace.choice} failures={value.trace.failures} />}
          <Standings document={document.id} />
          <History segment={value.segment} edits={value.history} language={document.to} />
        </>
      )}
    </aside>
  );
}
