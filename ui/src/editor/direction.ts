// Direction marks, which take no room in a text. The editor shows each, so that it can be found and deleted.

import { Decoration, EditorView } from "@codemirror/view";

import { t } from "../messages";

export const LEFT_TO_RIGHT_MARK = "\u200E";
export const RIGHT_TO_LEFT_MARK = "\u200F";

const MARKS = /[\u200E\u200F\u061C\u202A-\u202E\u2066-\u2069]/g;
const RIGHT_TO_LEFT_LETTER = /[\u0590-\u08FF\uFB1D-\uFDFF\uFE70-\uFEFC]/;

/** The marks of each kind, with its sign and its name. */
const KINDS = [
  ["\u200E", "›", t("Left-to-right mark")],
  ["\u200F\u061C", "‹", t("Right-to-left mark")],
  ["\u2066\u202A\u202D", "»", t("Start of left-to-right text")],
  ["\u2067\u202B\u202E", "«", t("Start of right-to-left text")],
  ["\u2068", "◦", t("Start of text with its own direction")],
  ["\u2069\u202C", "•", t("End of text with its own direction")],
] as const;

/** The marks around a text that make it a unit with its first letter's direction, or left to right if it has none. */
export function isolateFor(text: string): [string, string] {
  const first = /\p{L}/u.exec(text)?.[0] ?? "";
  return [RIGHT_TO_LEFT_LETTER.test(first) ? "\u2067" : "\u2066", "\u2069"];
}

/** The editor's extension. A mark stays in the page and is not replaced, so that it still has its effect. */
export const directionMarks = EditorView.decorations.compute(["doc"], ({ doc }) =>
  Decoration.set(
    [...doc.toString().matchAll(MARKS)].map(({ 0: mark, index }) => {
      const [, sign, title] = KINDS.find(([marks]) => marks.includes(mark)) ?? KINDS[0];
      const attributes = { title, "data-sign": sign };
      return Decoration.mark({ class: "direction-mark", attributes }).range(index, index + 1);
    }),
  ),
);
