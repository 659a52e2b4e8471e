// Correcting the rows of an alignment. No change but typing loses a sentence, or alters the order of a side.

import type { AlignedRow } from "../backend/types";

export type Side = "sources" | "targets";
/** Gives the corrected rows, or `null` where the correction does not apply to the row at `index`. */
export type Correction = (rows: AlignedRow[], index: number) => AlignedRow[] | null;

type Sides = Pick<AlignedRow, Side>;

const EMPTY: Sides = { sources: [], targets: [] };

function hasText(sentences: string[]): boolean {
  return sentences.some((sentence) => sentence.trim() !== "");
}

export function isPair({ sources, targets }: Sides): boolean {
  return hasText(sources) && hasText(targets);
}

export function isSound(row: AlignedRow): boolean {
  return isPair(row) && row.doubt === null;
}

export function isDoubtful(row: AlignedRow): boolean {
  return isPair(row) && row.doubt !== null;
}

export function isLone(row: AlignedRow): boolean {
  return !isPair(row);
}

/** Puts rows in place of `count` others. Each new pair waits to be accepted, as it may be half of a correction. */
function rearranged(rows: AlignedRow[], start: number, count: number, sides: Sides[]): AlignedRow[] {
  const changed = sides
    .filter(({ sources, targets }) => hasText(sources) || hasText(targets))
    .map(({ sources, targets }): AlignedRow => {
      return {
        sources,
        targets,
        confidence: null,
        doubt: isPair({ sources, targets }) ? "rearranged" : null,
      };
    });
  return [...rows.slice(0, start), ...changed, ...rows.slice(start + count)];
}

export const accept: Correction = (rows, index) => {
  const row = rows[index];
  return row && isDoubtful(row) ? rows.with(index, { ...row, confidence: null, doubt: null }) : null;
};

/** Joins a row and the next. */
export const join: Correction = (rows, index) => {
  const row = rows[index];
  const next = rows[index + 1];
  if (!row || !next) return null;
  const joined = { sources: [...row.sources, ...next.sources], targets: [...row.targets, ...next.targets] };
  return rearranged(rows, index, 2, [joined]);
};

/** Gives the first sentence of each side a row of their own. */
export const split: Correction = (rows, index) => {
  const { sources, targets } = rows[index] ?? EMPTY;
  if (sources.length < 2 && targets.length < 2) return null;
  return rearranged(rows, index, 1, [
    { sources: sources.slice(0, 1), targets: targets.slice(0, 1) },
    { sources: sources.slice(1), targets: targets.slice(1) },
  ]);
};

/** Leaves both sides of a pair without a partner. */
export const unlink: Correction = (rows, index) => {
  const row = rows[index];
  if (!row || !isPair(row)) return null;
  return rearranged(rows, index, 1, [
    { sources: row.sources, targets: [] },
    { sources: [], targets: row.targets },
  ]);
};

/** Moves the first sentence of a side into the row above. */
export function shiftUp(side: Side): Correction {
  return (rows, index) => {
    const row = rows[index];
    const above = rows[index - 1];
    if (!row || !above || !hasText(row[side])) return null;
    return rearranged(rows, index - 1, 2, [
      { ...above, [side]: [...above[side], ...row[side].slice(0, 1)] },
      { ...row, [side]: row[side].slice(1) },
    ]);
  };
}

/** Moves the last sentence of a side into the row below. */
export function shiftDown(side: Side): Correction {
  return (rows, index) => {
    const row = rows[index];
    const below = rows[index + 1];
    if (!row || !below || !hasText(row[side])) return null;
    return rearranged(rows, index, 2, [
      { ...row, [side]: row[side].slice(0, -1) },
      { ...below, [side]: [...row[side].slice(-1), ...below[side]] },
    ]);
  };
}

/** Puts `texts` in place of one sentence. Two texts cut it in two. A doubt stays until the pair is accepted. */
export function rewrite(side: Side, sentence: number, texts: string[]): Correction {
  return (rows, index) => {
    const row = rows[index];
    if (!row) return null;
    const sentences = row[side].toSpliced(sentence, 1, ...texts);
    const doubt = isPair(row) ? row.doubt : (row.doubt ?? "rearranged");
    return rows.with(index, { ...row, [side]: sentences, confidence: null, doubt });
  };
}

/** The index of the first wanted row after `index`, going on from the top. `null` if there is none. */
export function findNext(
  rows: AlignedRow[],
  index: number,
  isWanted: (row: AlignedRow) => boolean,
): number | null {
  const later = rows.findIndex((row, at) => at > index && isWanted(row));
  const found = later === -1 ? rows.findIndex(isWanted) : later;
  return found === -1 ? null : found;
}
