// Typing, saving, confirming and undoing. Writes reach the project one at a time, in order.

import { backend } from "../backend/commands";
import type { Segment, TaggedText } from "../backend/types";
import { count } from "../parts/wording";
import { arrange } from "./loading";
import { attempt, notify } from "./notices";
import { type Review, WHOLE_DOCUMENT } from "./review";
import { currentSegment, type Draft, isBlank, isFixed, needsReview, receive, useWork } from "./work";

const AUTOSAVE_MILLISECONDS = 600;

/** A longer pause is a break, and only this much of it counts as work. */
const LONGEST_PAUSE_MILLISECONDS = 60_000;

let lastAction = Date.now();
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
  return useWork.getState().drafts.get(id) ?? { segment: id, revision, target, arm, milliseconds: 0 };
}

/** With the time since the user last typed or came to the segment. */
function timed(draft: Draft): Draft {
  const pause = Math.min(Math.max(0, Date.now() - lastAction), LONGEST_PAUSE_MILLISECONDS);
  lastAction = Date.now();
  return { ...draft, milliseconds: draft.milliseconds + pause };
}

/** Changes the current target. `arm` names the candidate that it now starts from. */
export function write(target: TaggedText, arm?: string | null): void {
  const segment = currentSegment(useWork.getState());
  if (!segment || isFixed(useWork.getState(), segment)) return;
  const draft = timed(draftOf(segment));
  setDraft(segment.id, { ...draft, target, arm: arm === undefined ? draft.arm : arm });
  clearTimeout(autosave);
  autosave = setTimeout(() => void saveAll(), AUTOSAVE_MILLISECONDS);
}

/** As it is on the screen. */
export function currentTarget(): TaggedText | undefined {
  const segment = currentSegment(useWork.getState());
  return segment && draftOf(segment).target;
}

/** Replaces the current target, as a step of its own for undo. */
export function replace(target: TaggedText, arm: string | null): void {
  const index = useWork.getState().current;
  void saveAll().then(() => {
    if (useWork.getState().current === index) write(target, arm);
  });
}

async function store(draft: Draft, confirm: boolean): Promise<void> {
  const { segment, is_conflict, repetitions, warnings } = await backend.save({ ...draft, confirm });
  const latest = useWork.getState().drafts.get(segment.id);
  receive([segment, ...repetitions]);
  if (repetitions.length > 0) notify("success", `Filled in ${count(repetitions.length, "repetition")}.`);
  // Every pause in typing saves, and only a confirmation is news for a library.
  if (confirm) warnings.forEach((warning) => notify("warning", warning));
  // What was typed meanwhile builds on this save, and shares its fate.
  const revision = is_conflict ? draft.revision : segment.revision;
  setDraft(
    segment.id,
    latest && latest !== draft
      ? { ...latest, revision, milliseconds: Math.max(0, latest.milliseconds - draft.milliseconds) }
      : undefined,
  );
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

/** For what reads or rewrites the project as it is on the screen. */
export function afterSaving<T>(work: () => Promise<T>): Promise<T> {
  clearTimeout(autosave);
  return inTurn(async () => {
    if (!(await storeDrafts())) throw new Error("your last edit is not saved yet");
    return work();
  });
}

export function goTo(index: number): void {
  const { segments, outline, current, job, rows } = useWork.getState();
  if (outline[index] === undefined) return;
  // An undo or a finding can lead to a segment that the filter hides.
  if (!rows.includes(index)) useWork.setState({ review: WHOLE_DOCUMENT, rows: [...outline.keys()] });
  if (index === current) return;
  useWork.setState({ current: index });
  lastAction = Date.now();
  void saveAll();
  const segment = segments[index];
  if (job && segment) attempt(backend.focus(segment.id));
}

/** A negative row counts from the end. */
export function goToRow(row: number): void {
  goTo(useWork.getState().rows.at(row) ?? -1);
}

export function step(by: number): void {
  const { rows, current } = useWork.getState();
  goTo(rows[rows.indexOf(current) + by] ?? -1);
}

export async function review(change: Partial<Review>): Promise<void> {
  const { opened, outline, review: before } = useWork.getState();
  if (!opened) return;
  const review = { ...before, ...change };
  useWork.setState({ review });
  const isWanted = (): boolean => useWork.getState().review === review;
  const rows = await afterSaving<number[]>(async () =>
    isWanted() ? arrange(opened.document.id, review, outline.length) : [],
  );
  if (!isWanted()) return;
  useWork.setState({ rows });
  if (review.isWorstFirst || !rows.includes(useWork.getState().current)) goToRow(0);
}

/** Confirms the text that is on the screen, and moves to the next segment that needs review. */
export function confirm(): void {
  const work = useWork.getState();
  const segment = currentSegment(work);
  if (!segment) return;
  const seen = draftOf(segment);
  if (!isFixed(work, segment) && isBlank(seen.target) && !isBlank(segment.source)) {
    notify("warning", "Write a translation before confirming this segment.");
    return;
  }
  if (!isFixed(work, segment)) {
    setDraft(segment.id, timed(seen));
    const latest = (): Draft => draftOf(useWork.getState().segments[work.current] ?? segment);
    attempt(inTurn(() => store(latest(), true)));
  }
  const row = work.rows.indexOf(work.current);
  const others = [...work.rows.slice(row + 1), ...work.rows.slice(0, row)];
  goTo(others.find((index) => needsReview(work.outline[index])) ?? -1);
}

export function retrace(direction: "undo" | "redo"): void {
  const document = useWork.getState().opened?.document.id;
  if (document === undefined) return;
  const change = async (): Promise<void> => {
    const changed = await backend[direction](document);
    receive(changed);
    goTo((changed[0]?.number ?? 0) - 1);
  };
  attempt(afterSaving(change));
}
