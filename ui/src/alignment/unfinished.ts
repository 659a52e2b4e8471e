// Keeping corrections that are not saved yet, so that they outlast the window.

import { backend } from "../backend/commands";
import type { DocumentAlignment } from "../backend/types";
import { runInBackground } from "../state/notices";
import { type Review, useAlignment } from "./state";

const PAUSE_MILLISECONDS = 600;

let kept: DocumentAlignment | null = null;
let writes = Promise.resolve();
let timer: ReturnType<typeof setTimeout> | undefined;

useAlignment.subscribe(() => {
  clearTimeout(timer);
  timer = setTimeout(() => runInBackground(keepCorrections()), PAUSE_MILLISECONDS);
});

function unsaved(review: Review | null): DocumentAlignment | null {
  return review && review.alignment.rows !== review.savedRows ? review.alignment : null;
}

/** Keeps the alignment if it has unsaved corrections, and else erases the one that was kept. */
export function keepCorrections(): Promise<void> {
  const write = async (): Promise<void> => {
    const alignment = unsaved(useAlignment.getState().review);
    if (alignment !== kept) await backend.keepAlignment(alignment);
    kept = alignment;
  };
  return (writes = writes.then(write, write));
}

/** Takes up the corrections that an earlier window left unsaved. */
export async function resumeCorrections(): Promise<void> {
  const alignment = await backend.unfinishedAlignment();
  if (!alignment) return;
  const [from, to] = await Promise.all([backend.language(alignment.from), backend.language(alignment.to)]);
  kept = alignment;
  useAlignment.setState({
    review: { alignment, from, to, warnings: [], current: 0, history: [], savedRows: [] },
  });
}
