import type { Judgement, LabelTask, Mistake } from "../backend/types";

/** What has been entered for one translation. */
export interface Entry {
  text: string;
  /** The score, the rank or the post-edited text. */
  typed: string;
  errors: Mistake[];
}

const ZEROS = [0x30, 0x660, 0x6f0, 0x966];

/** Only the digits, whether they were typed as Latin, Arabic, Persian or Devanagari ones. */
export function digitsOf(typed: string): string {
  const digit = (letter: string): number[] =>
    ZEROS.map((zero) => letter.charCodeAt(0) - zero).filter((value) => value >= 0 && value < 10);
  return Array.from(typed).flatMap(digit).join("");
}

/** The judgements, or else the index of the entry that must be filled in first. */
export function judgementsOf(task: LabelTask, entries: Entry[]): Judgement[] | number {
  if (task === "post_edit")
    return entries.map(({ text, typed }) => ({
      text,
      score: null,
      rank: null,
      errors: [],
      damaged_from: null,
      post_edit: typed,
    }));
  const isRank = task === "rank";
  const isWrong = ({ typed }: Entry): boolean =>
    isRank ? typed === "0" : typed === "" || Number(typed) > 100;
  if (entries.every(({ typed }) => typed === "")) return 0;
  if (entries.some(isWrong)) return entries.findIndex(isWrong);
  const last = Math.max(...entries.map(({ typed }) => Number(typed))) + 1;
  return entries.map(({ text, typed, errors }) => ({
    text,
    score: isRank ? null : Number(typed),
    rank: isRank ? Number(typed) || last : null,
    errors,
    damaged_from: null,
  }));
}
