import { useCallback } from "react";

import { backend } from "../backend/commands";
import type { EditRecord, Segment, Trace } from "../backend/types";
import { useAnswer } from "../backend/useAnswer";
import { currentSegment, useWork } from "../state/work";

interface Inspection {
  value?: { segment: Segment; trace: Trace | null; history: EditRecord[] } | null;
  error?: string;
  /** The value is still that of the segment before. */
  isBehind: boolean;
}

/** The current segment's stored trace and history. */
export function useInspection(): Inspection {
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
  return { value, error, isBehind: value?.segment.id !== current?.id };
}
