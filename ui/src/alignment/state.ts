// The alignment that is being corrected. It outlives its dialog, so that closing that loses no work.

import { create } from "zustand";

import type { AlignedRow, DocumentAlignment, LanguageInfo } from "../backend/types";
import type { Correction } from "./rows";

const MAX_UNDOS = 200;

export interface Review {
  alignment: DocumentAlignment;
  from: LanguageInfo;
  to: LanguageInfo;
  warnings: string[];
  /** The index of the row that the buttons act on. */
  current: number;
  /** The rows before each correction, with the row that it was made in. */
  history: { rows: AlignedRow[]; current: number; isTyping: boolean }[];
  /** The rows as they were aligned, or as they were last saved. */
  savedRows: AlignedRow[];
}

export const useAlignment = create<{ review: Review | null }>(() => ({ review: null }));

function update(change: (review: Review) => Partial<Review>): void {
  useAlignment.setState(({ review }) => ({ review: review && { ...review, ...change(review) } }));
}

export function startReview(aligned: Pick<Review, "alignment" | "from" | "to" | "warnings">): void {
  useAlignment.setState({
    review: { ...aligned, current: 0, history: [], savedRows: aligned.alignment.rows },
  });
}

export function endReview(): void {
  useAlignment.setState({ review: null });
}

export function select(current: number): void {
  update(() => ({ current }));
}

export function markSaved(savedRows: AlignedRow[]): void {
  update(() => ({ savedRows }));
}

/** Corrects the current row. A run of typing in one row is undone as a whole. */
export function correct(correction: Correction, isTyping = false): void {
  update(({ alignment, current, history }) => {
    const rows = correction(alignment.rows, current);
    if (!rows) return {};
    const last = history.at(-1);
    const isSameRun = isTyping && last?.isTyping && last.current === current;
    return {
      alignment: { ...alignment, rows },
      current: Math.min(current, rows.length - 1),
      history: isSameRun
        ? history
        : [...history.slice(1 - MAX_UNDOS), { rows: alignment.rows, current, isTyping }],
    };
  });
}

export function undo(): void {
  update(({ alignment, history }) => {
    const last = history.at(-1);
    if (!last) return {};
    return {
      alignment: { ...alignment, rows: last.rows },
      current: last.current,
      history: history.slice(0, -1),
    };
  });
}
