// The open document.

import { create } from "zustand";

import type { JobEvent } from "../backend/commands";
import type { ArmFailure, Edit, Opened, Segment, Settings, TermOffer } from "../backend/types";
import { fuses } from "../parts/wording";
import { type Review, WHOLE_DOCUMENT } from "./review";

/** What the user has typed and the project does not have yet. */
export type Draft = Omit<Edit, "confirm">;

export interface WorkspaceState {
  opened: Opened | null;
  /** The segments by index. Only those that have been in sight are loaded, so that a long document opens quickly. */
  segments: (Segment | undefined)[];
  /** A letter for every segment: see `letterOf`. */
  outline: string[];
  /** The settings that the document was last translated with. */
  settings: Settings | null;
  /** The settings for a document that was never translated: its project's or its client's. */
  startingSettings: Settings | null;
  /** The current segment, as an index into `segments`. */
  current: number;
  review: Review;
  /** What lies under the grid. */
  panel:
    | { kind: "checks"; isBeforeExport: boolean }
    | { kind: "concordance"; text: string }
    | { kind: "occurrences"; concept: string }
    | { kind: "preview" | "review" }
    | null;
  isFinding: boolean;
  /** Whether the side-by-side view shows. Null leaves it to the policy: one that fuses is shown side by side. */
  isSideBySide: boolean | null;
  /** Whether the linguist's view takes the place of the inspector and of the side-by-side view. */
  isLinguist: boolean;
  /** A counter that grows whenever a document is shown anew, which may be a new version of the same one. */
  openings: number;
  /** A counter that grows whenever a cultural note or a verdict on one changes. */
  noteChanges: number;
  /** The indices that the grid shows. They stay as they were arranged, so that no row moves under an edit. */
  rows: number[];
  drafts: ReadonlyMap<number, Draft>;
  saveFailure: string | null;
  /** The running job's latest event. */
  job: JobEvent | { kind: "starting" } | { kind: "stopping" } | null;
  jobFailure: string | null;
  /** The models that the last job went without, since they could not be downloaded. */
  failedDownloads: ArmFailure[];
  /** Whether drafts are catching up with a confirmation in the background. */
  isRedrafting: boolean;
  /** A correction that has been made twice, and might be a term. */
  termOffer: TermOffer | null;
  /** The correction that the sample's tour offers. Null if there is no tour. */
  sampleCorrection: string | null;
  /** The device and precision of the last job. */
  backend: string | null;
  /** A counter that grows whenever the project may have new traces or rewards. */
  changes: number;
}

export const EMPTY_WORKSPACE: WorkspaceState = {
  opened: null,
  openings: 0,
  segments: [],
  outline: [],
  panel: null,
  isFinding: false,
  settings: null,
  startingSettings: null,
  current: 0,
  review: WHOLE_DOCUMENT,
  isSideBySide: null,
  isLinguist: false,
  noteChanges: 0,
  rows: [],
  drafts: new Map(),
  saveFailure: null,
  job: null,
  jobFailure: null,
  failedDownloads: [],
  isRedrafting: false,
  termOffer: null,
  sampleCorrection: null,
  backend: null,
  changes: 0,
};

export const useWorkspace = create<WorkspaceState>(() => EMPTY_WORKSPACE);

/** Stores segments from the backend. A job's can arrive after a later save's, so the higher revision stands. */
export function storeSegments(arrived: Segment[], isChange = true): void {
  useWorkspace.setState((workspace) => {
    const segments = [...workspace.segments];
    const outline = [...workspace.outline];
    for (const segment of arrived) {
      const index = segment.number - 1;
      const known = segments[index];
      if (segment.document !== workspace.opened?.document.id || outline[index] === undefined) continue;
      if (known && (known.id !== segment.id || known.revision > segment.revision)) continue;
      segments[index] = segment;
      outline[index] = letterOf(segment);
    }
    return { segments, outline, changes: workspace.changes + Number(isChange) };
  });
}

/** A segment's letter, as in `Project::outline`: blank, locked, or the first letter of the status. */
function letterOf({ source, is_locked, status }: Segment): string {
  if (isBlank(source)) return "b";
  return is_locked ? "l" : status.charAt(0);
}

export function countOf(outline: string[], letters: string): number {
  return outline.reduce((sum, letter) => sum + Number(letters.includes(letter)), 0);
}

export function currentSegment({ segments, current, rows }: WorkspaceState): Segment | undefined {
  return rows.length > 0 ? segments[current] : undefined;
}

/** Whether the user may not change this segment. */
export function isReadOnlySegment({ opened }: WorkspaceState, segment: Segment): boolean {
  return segment.is_locked || opened?.is_read_only === true;
}

export function showsSideBySide({ isSideBySide, isLinguist, settings }: WorkspaceState): boolean {
  const hasRivals = settings !== null && settings.arms.length !== 1 && fuses(settings.policy);
  return !isLinguist && (isSideBySide ?? hasRivals);
}

export function toggleSideBySide(): void {
  useWorkspace.setState((workspace) => ({ isSideBySide: !showsSideBySide(workspace), isLinguist: false }));
}

export function toggleLinguist(): void {
  useWorkspace.setState(({ isLinguist }) => ({ isLinguist: !isLinguist }));
}

export function isBlank({ text }: { text: string }): boolean {
  return text.trim() === "";
}

export function needsReview(letter: string | undefined): boolean {
  return letter === "u" || letter === "m" || letter === "e";
}
