// Typing, saving, confirming and undoing. Writes reach the project one at a time, in order.

import { backend } from "../backend/commands";
import type { Segment, TaggedText } from "../backend/types";
import { attempt, notify } from "./notices";
import { arrange, type Review, WHOLE_DOCUMENT } from "./review";
import { currentSegment, type Draft, isBlank, needsReview, receive, useWork } from "./work";

const AUTOSAVE_MILLISECONDS = 600;

let writes: Promise<unknown> = Promise.resolve();
let autosave: ReturnType<typeof setTimeout> | undefined;

function inTurn<T>(write: () => Promise<T>): Promise<T> {
  const result = writes.then(write);
  writes = result.catch(() => null);
  return result;
}

function setDraft(segment: number, draft: Draft | undefined): void {
  const drafts = new Map(useWork.getState().drafts);
  if (draft) drafts.set(segment, draft);
  else drafts.delete(segment);
  useWork.setState({ drafts });
}

function draftOf({ id, revision, target, arm }: Segment): Draft {
  return useWork.getState().drafts.get(id) ?? { segment: id, revision, target, arm };
}

/** Changes the current target. `arm` names the candidate that it now starts from. */
export function write(target: TaggedText, arm?: string | null): void {
  const segment = currentSegment(useWork.getState());
  if (!segment) return;
  const draft = draftOf(segment);
  setDraft(segment.id, { ...draft, target, arm: arm === undefined ? draft.arm : arm });
  clearTimeout(autosave);
  autosave = setTimeout(() => void saveAll(), AUTOSAVE_MILLISECONDS);
}

/** Replaces the current target, as a step of its own for undo. */
export function replace(target: TaggedText, arm: string | null): void {
  const index = useWork.getState().current;
  void saveAll().then(() => {
    if (useWork.getState().current === index) write(target, arm);
  });
}

async function store(draft: Draft, confirm: boolean): Promise<void> {
  const { segment, is_conflict } = await backend.save({ ...draft, confirm });
  const latest = useWork.getState().drafts.get(segment.id);
  receive([segment]);
  // What was typed meanwhile builds on this save, and shares its fate.
  const revision = is_conflict ? draft.revision : segment.revision;
  setDraft(segment.id, latest && latest !== draft ? { ...latest, revision } : undefined);
  if (is_conflict) {
    notify(
      "warning",
      `Another program changed segment ${segment.number} first. Your text is kept under History.`,
    );
  }
}

async function storeDrafts(): Promise<boolean> {
  try {
    for (const draft of useWork.getState().drafts.values()) await store(draft, false);
    useWork.setState({ saveFailure: null });
    return true;
  } catch (error) {
    useWork.setState({ saveFailure: String(error) });
    return false;
  }
}

/** Resolves to whether all is saved. A draft that is not stays, and is tried again with the next. */
export function saveAll(): Promise<boolean> {
  clearTimeout(autosave);
  return inTurn(storeDrafts);
}

export function goTo(index: number): void {
  const { segments, current, job, rows } = useWork.getState();
  const segment = segments[index];
  // An undo can lead to a segment that the filter hides.
  if (segment && !rows.includes(index))
    useWork.setState({ review: WHOLE_DOCUMENT, rows: [...segments.keys()] });
  if (!segment || index === current) return;
  useWork.setState({ current: index });
  void saveAll();
  if (job) attempt(backend.focus(segment.id));
}

/** A negative row counts from the end. */
export function goToRow(row: number): void {
  goTo(useWork.getState().rows.at(row) ?? -1);
}

export function step(by: number): void {
  const { rows, current } = useWork.getState();
  goTo(rows[rows.indexOf(current) + by] ?? -1);
}

export function review(change: Partial<Review>): void {
  const work = useWork.getState();
  const review = { ...work.review, ...change };
  const rows = arrange(work.segments, review);
  useWork.setState({ review, rows });
  if (review.isWorstFirst || !rows.includes(work.current)) goToRow(0);
}

/** Confirms the text that is on the screen, and moves to the next segment that needs review. */
export function confirm(): void {
  const work = useWork.getState();
  const segment = currentSegment(work);
  if (!segment) return;
  const seen = draftOf(segment);
  if (isBlank(seen.target) && !isBlank(segment.source)) {
    notify("warning", "Write a translation before confirming this segment.");
    return;
  }
  setDraft(segment.id, seen);
  const latest = (): Draft => draftOf(useWork.getState().segments[work.current] ?? segment);
  attempt(inTurn(() => store(latest(), true)));
  const row = work.rows.indexOf(work.current);
  const others = [...work.rows.slice(row + 1), ...work.rows.slice(0, row)];
  const next = others.flatMap((index) => work.segments[index] ?? []).find(needsReview);
  if (next) goTo(next.number - 1);
}

export function retrace(direction: "undo" | "redo"): void {
  const document = useWork.getState().opened?.document.id;
  if (document === undefined) return;
  const change = async (): Promise<void> => {
    const segment = (await storeDrafts()) && (await backend[direction](document));
    if (!segment) return;
    receive([segment]);
    goTo(segment.number - 1);
  };
  attempt(inTurn(change));
}
