import type { ErrorCategory, Mistake } from "../backend/types";

/** A word or a mark, in code points, with the space that follows it. */
export interface Word {
  start: number;
  end: number;
  text: string;
  space: string;
}

/** Splits a translation into words, and adds an empty one that stands for omissions. Letters keep their marks. */
export function wordsOf(text: string, language: string): Word[] {
  const words: Word[] = [];
  let end = 0;
  for (const { segment } of new Intl.Segmenter(language, { granularity: "word" }).segment(text)) {
    const start = end;
    const last = words.at(-1);
    end += Array.from(segment).length;
    if (segment.trim() !== "") words.push({ start, end, text: segment, space: "" });
    else if (last) last.space += segment;
  }
  return [...words, { start: end, end, text: "", space: "" }];
}

/** Splits a word into its code points, so that a combining tone mark or vowel sign can be picked on its own. */
export function lettersOf({ start, text }: Word): Word[] {
  return Array.from(text, (letter, at) => ({
    start: start + at,
    end: start + at + 1,
    text: letter,
    space: "",
  }));
}

/** Gives a text that begins with a combining mark something to stand on. */
export function withDottedCircle(text: string): string {
  return /^\p{M}/u.test(text) ? `◌${text}` : text;
}

export function covers(error: Pick<Mistake, "start" | "end">, word: Pick<Mistake, "start" | "end">): boolean {
  return word.start === word.end
    ? error.start === word.start
    : error.start < word.end && word.start < error.end;
}

/** Changes the error that has just this span. Any other that the span touches gives way to a new one, of the `usual` category. */
export function marked(
  errors: Mistake[],
  span: Pick<Mistake, "start" | "end">,
  change: Partial<Mistake>,
  usual: ErrorCategory,
): Mistake[] {
  const old = errors.find(({ start, end }) => start === span.start && end === span.end);
  const own: Mistake = { ...span, severity: "minor", category: usual, ...old, ...change };
  if (span.start === span.end) own.category = "omission";
  return [...errors.filter((error) => !covers(error, span)), own].sort((a, b) => a.start - b.start);
}
