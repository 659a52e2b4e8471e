// Fetching segments as they come into sight.

import { backend } from "../backend/commands";
import type { Segment } from "../backend/types";
import { isWholeDocument, type Review, selectionOf } from "./review";
import { receive, useWork } from "./work";

/** The rows on either side of those in sight that are fetched with them. */
const MARGIN = 40;

/** Those that have been asked for since the document was last read. */
let asked = new Set<number>();

/** `first` and `last` are rows of the grid. */
export async function loadRows(first: number, last: number): Promise<void> {
  const { opened, rows, segments } = useWork.getState();
  const isMissing = (index: number): boolean => !segments[index] && !asked.has(index);
  const around = (margin: number): number[] =>
    rows.slice(Math.max(0, first - margin), last + margin + 1).filter(isMissing);
  if (!opened || around(MARGIN / 2).length === 0) return;
  const [missing, reading] = [around(MARGIN), asked];
  missing.forEach((index) => reading.add(index));
  try {
    const arrived = await backend.segments(
      opened.document.id,
      missing.map((index) => index + 1),
    );
    // A job's news may have come meanwhile, and is newer.
    if (reading === asked)
      receive(
        arrived.filter(({ number }) => !useWork.getState().segments[number - 1]),
        false,
      );
  } finally {
    missing.forEach((index) => reading.delete(index));
  }
}

/** The segments around one, in an array with a place for each of `count`. Earlier requests are void. */
export async function segmentsAround(
  document: number,
  index: number,
  count: number,
): Promise<(Segment | undefined)[]> {
  const numbers = Array.from({ length: 2 * MARGIN }, (_, offset) => index - MARGIN + offset + 1).filter(
    (number) => number > 0,
  );
  const segments = new Array<Segment | undefined>(count).fill(undefined);
  for (const segment of await backend.segments(document, numbers)) segments[segment.number - 1] = segment;
  asked = new Set();
  return segments;
}

/** Indices of segments. */
export async function arrange(document: number, review: Review, count: number): Promise<number[]> {
  if (isWholeDocument(review)) return Array.from({ length: count }, (_, index) => index);
  return (await backend.select(document, selectionOf(review))).map((number) => number - 1);
}

/** For when the segments have been renumbered, or their terms have changed. */
export async function reload(): Promise<void> {
  const { opened, review, current, outline: before, rows: shown } = useWork.getState();
  if (!opened) return;
  const outline = Array.from((await backend.contents(opened.document.id)).outline);
  const segments = await segmentsAround(opened.document.id, current, outline.length);
  const rows =
    outline.length === before.length ? shown : await arrange(opened.document.id, review, outline.length);
  if (useWork.getState().opened !== opened) return;
  useWork.setState((work) => ({
    outline,
    segments,
    rows,
    current: rows.includes(work.current) ? work.current : (rows[0] ?? 0),
    changes: work.changes + 1,
  }));
}
