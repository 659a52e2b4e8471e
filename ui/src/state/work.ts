// The open document.

import { create } from "zustand";

import type { Opened } from "../backend/commands";
import type { Edit, JobEvent, Segment, Settings } from "../backend/types";
import { fuses } from "../parts/wording";
import { type Review, WHOLE_DOCUMENT } from "./review";

/** What the user has typed and the project does not have yet. */
export type Draft = Omit<Edit, "confirm">;

export interface Work {
  opened: Opened | null;
  segments: Segment[];
  /** Those that the document was last translated with. */
  settings: Settings | null;
  /** An index into `segments`. */
  current: number;
  review: Review;
  /** Null leaves it to the policy: one that fuses is shown side by side. */
  isSideBySide: boolean | null;
  /** The indices that the grid shows. They stay as they were arranged, so that no row moves under an edit. */
  rows: number[];
  drafts: ReadonlyMap<number, Draft>;
  saveFailure: string | null;
  /** The running job's last word. */
  job: JobEvent | { kind: "starting" } | { kind: "stopping" } | null;
  jobFailure: string | null;
  /** The device and precision of the last job. */
  backend: string | null;
  /** Grows whenever the project may have new traces or rewards. */
  changes: number;
}

export const NO_WORK: Work = {
  opened: null,
  segments: [],
  settings: null,
  current: 0,
  review: WHOLE_DOCUMENT,
  isSideBySide: null,
  rows: [],
  drafts: new Map(),
  saveFailure: null,
  job: null,
  jobFailure: null,
  backend: null,
  changes: 0,
};

export const useWork = create<Work>(() => NO_WORK);

/** A job's news can arrive after a later save's, so the higher revision stands. */
export function receive(arrived: Segment[]): void {
  useWork.setState((work) => {
    const segments = [...work.segments];
    for (const segment of arrived) {
      const known = segments[segment.number - 1];
      if (known?.id === segment.id && known.revision <= segment.revision)
        segments[segment.number - 1] = segment;
    }
    return { segments, changes: work.changes + 1 };
  });
}

export function currentSegment({ segments, current, rows }: Work): Segment | undefined {
  return rows.length > 0 ? segments[current] : undefined;
}

export function showsSideBySide({ isSideBySide, settings }: Work): boolean {
  return isSideBySide ?? fuses(settings?.policy ?? null);
}

export function toggleSideBySide(): void {
  useWork.setState((work) => ({ isSideBySide: !showsSideBySide(work) }));
}

export function isBlank({ text }: { text: string }): boolean {
  return text.trim() === "";
}

export function needsReview(segment: Segment): boolean {
  return segment.status !== "confirmed" && !isBlank(segment.source);
}
