// Typing, saving, confirming and undoing. Writes reach the project one at a time, in order.

import { backend } from "../backend/commands";
import type { Segment, TaggedText } from "../backend/types";
import { t } from "../messages";
import { learnFrom, redraft, stopRedrafting, takeNewerDraft } from "./learning";
import { arrange, reload } from "./loading";
import { notify, runInBackground } from "./notices";
import { type Review, WHOLE_DOCUMENT } from "./review";
import {
  currentSegment,
  type Draft,
  isBlank,
  isReadOnlySegment,
  needsReview,
  storeSegments,
  useWorkspace,
} from "./workspace";

const AUTOSAVE_MILLISECONDS = 600;

/** The longest pause that counts as work in full. Of a longer one, only this much counts. */
const MAX_PAUSE_MILLISECONDS = 60_000;
/** The rows that the cursor may move by while the drafts around it are still up to date. */
const MAX_STEP = 4;

let lastAction = Date.now();
let writeQueue: Promise<unknown> = Promise.resolve();
let autosave: ReturnType<typeof setTimeout> | undefined;

// The time before a document was opened is no work on it.
useWorkspace.subscribe(({ opened }, before) => {
  if (opened !== before.opened) lastAction = Date.now();
});

function enqueueWrite<T>(write: () => Promise<T>): Promise<T> {
  const result = writeQueue.then(write);
  writeQueue = result.catch(() => null);
  return result;
}

function setDraft(segment: number, draft: Draft | undefined): void {
  const drafts = new Map(useWorkspace.getState().drafts);
  if (draft) drafts.set(segment, draft);
  else drafts.delete(segment);
  useWorkspace.setState({ drafts });
}

function draftOf({ id, revision, target, arm }: Segment): Draft {
  return useWorkspace.getState().drafts.get(id) ?? { segment: id, revision, target, arm, milliseconds: 0 };
}

/** A draft with the time added since the user last typed or came to the segment. */
function timed(draft: Draft): Draft {
  const pause = Math.min(Math.max(0, Date.now() - lastAction), MAX_PAUSE_MILLISECONDS);
  lastAction = Date.now();
  return { ...draft, milliseconds: draft.milliseconds + pause };
}

/** Changes the current target. `arm` names the candidate that it now starts from. */
export function write(target: TaggedText, arm?: string | null): void {
  const segment = currentSegment(useWorkspace.getState());
  if (!segment || isReadOnlySegment(useWorkspace.getState(), segment)) return;
  const draft = timed(draftOf(segment));
  setDraft(segment.id, { ...draft, target, arm: arm === undefined ? draft.arm : arm });
  clearTimeout(autosave);
  autosave = setTimeout(() => void saveAll(), AUTOSAVE_MILLISECONDS);
}

/** The current segment's target, as it is on the screen. */
export function currentTarget(): TaggedText | undefined {
  const segment = currentSegment(useWorkspace.getState());
  return segment && draftOf(segment).target;
}

/** Replaces the current target, as a step of its own for undo. */
export function replace(target: TaggedText, arm: string | null): void {
  const index = useWorkspace.getState().current;
  void saveAll().then(() => {
    if (useWorkspace.getState().current === index) write(target, arm);
  });
}

async function store(draft: Draft, confirm: boolean): Promise<void> {
  const { segment, is_conflict, repetitions, warnings } = await backend.save({ ...draft, confirm });
  const latest = useWorkspace.getState().drafts.get(segment.id);
  storeSegments([segment, ...repetitions]);
  if (repetitions.length > 0)
    notify(
      "success",
      t("Filled in {repetitions, plural, one {# repetition} other {# repetitions}}.", {
        repetitions: repetitions.length,
      }),
    );
  // Every pause in typing saves, and only a confirmation is news for a library.
  if (confirm) warnings.forEach((warning) => notify("warning", warning));
  if (confirm && !is_conflict) runInBackground(learnFrom(segment));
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
      t("Another program changed segment {number} first. Your text is kept under History.", {
        number: segment.number,
      }),
    );
  }
}

async function storeDrafts(): Promise<boolean> {
  try {
    for (const draft of useWorkspace.getState().drafts.values()) await store(draft, false);
    useWorkspace.setState({ saveFailure: null });
    return true;
  } catch (error) {
    useWorkspace.setState({ saveFailure: String(error) });
    return false;
  }
}

/** Saves every draft, and resolves to whether it could. A draft that fails is tried again with the next. */
export function saveAll(): Promise<boolean> {
  clearTimeout(autosave);
  return enqueueWrite(storeDrafts);
}

/** Saves all drafts, and then runs an operation that must see the project as it is on the screen. */
export function afterSaving<T>(operation: () => Promise<T>): Promise<T> {
  clearTimeout(autosave);
  return enqueueWrite(async () => {
    if (!(await storeDrafts())) throw new Error(t("Your last edit is not saved yet"));
    return operation();
  });
}

export function goTo(index: number): void {
  const { segments, outline, current, rows } = useWorkspace.getState();
  if (outline[index] === undefined) return;
  // An undo or a finding can lead to a segment that the filter hides.
  if (!rows.includes(index)) useWorkspace.setState({ review: WHOLE_DOCUMENT, rows: [...outline.keys()] });
  if (index === current) return;
  useWorkspace.setState({ current: index });
  lastAction = Date.now();
  takeNewerDraft(segments[current]);
  const segment = segments[index];
  if (segment) runInBackground(backend.focus(segment.id));
  void saveAll().then(() => (Math.abs(index - current) > MAX_STEP ? redraft("nearby") : undefined));
}

/** Moves to a row of the grid. A negative row counts from the end. */
export function goToRow(row: number): void {
  goTo(useWorkspace.getState().rows.at(row) ?? -1);
}

export function step(by: number): void {
  const { rows, current } = useWorkspace.getState();
  goTo(rows[rows.indexOf(current) + by] ?? -1);
}

export async function review(change: Partial<Review>): Promise<void> {
  const { opened, outline, review: before } = useWorkspace.getState();
  if (!opened) return;
  const review = { ...before, ...change };
  useWorkspace.setState({ review });
  const isCurrent = (): boolean => useWorkspace.getState().review === review;
  const rows = await afterSaving<number[]>(async () =>
    isCurrent() ? arrange(opened.document.id, review, outline.length) : [],
  );
  if (!isCurrent()) return;
  useWorkspace.setState({ rows });
  if (review.isWorstFirst || !rows.includes(useWorkspace.getState().current)) goToRow(0);
}

/** Confirms the text that is on the screen, and moves to the next segment that needs review. */
export function confirm(): void {
  const workspace = useWorkspace.getState();
  const segment = currentSegment(workspace);
  if (!segment) return;
  const seen = draftOf(segment);
  if (!isReadOnlySegment(workspace, segment) && isBlank(seen.target) && !isBlank(segment.source)) {
    notify("warning", t("Write a translation before confirming this segment."));
    return;
  }
  if (!isReadOnlySegment(workspace, segment)) {
    setDraft(segment.id, timed(seen));
    const latest = (): Draft => draftOf(useWorkspace.getState().segments[workspace.current] ?? segment);
    runInBackground(enqueueWrite(() => store(latest(), true)));
  }
  const row = workspace.rows.indexOf(workspace.current);
  const others = [...workspace.rows.slice(row + 1), ...workspace.rows.slice(0, row)];
  goTo(others.find((index) => needsReview(workspace.outline[index])) ?? -1);
}

export function undoOrRedo(direction: "undo" | "redo"): void {
  const document = useWorkspace.getState().opened?.document.id;
  if (document === undefined) return;
  const change = async (): Promise<void> => {
    await stopRedrafting();
    const { changed, count } = await backend[direction](document);
    // A split or a merge gives the segments after it new numbers.
    if (count === useWorkspace.getState().outline.length) storeSegments(changed);
    else await reload();
    goTo((changed[0]?.number ?? 0) - 1);
    void redraft("nearby");
  };
  runInBackground(afterSaving(change));
}
