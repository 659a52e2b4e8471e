// Marks on words of the translation. A mark follows its words, and goes once they are edited.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

import type { Mark, TaggedText } from "../backend/types";
import { t } from "../messages";
import { editableRanges, toEditable, widenToWords } from "./tags";

export const MARK_DESCRIPTIONS = {
  doubtful: t("Perhaps wrong"),
  dropped: t("Perhaps left out of the translation"),
  misspelling: t("Perhaps misspelled"),
  found: t("Found"),
  learned: t("From an earlier translation. Click to see it"),
  term: t("In the glossary"),
};

export type MarkKind = keyof typeof MARK_DESCRIPTIONS;

const setMarks = StateEffect.define<{ kind: MarkKind; ranges: { from: number; to: number }[] }>();

function marksOf(kind: MarkKind): StateField<DecorationSet> {
  const mark = Decoration.mark({ class: kind, attributes: { title: MARK_DESCRIPTIONS[kind] } });
  return StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update(marks, { changes, effects }) {
      for (const effect of effects) {
        if (effect.is(setMarks) && effect.value.kind === kind)
          return Decoration.set(
            effect.value.ranges
              .filter(({ from, to }) => from < to)
              .map(({ from, to }) => mark.range(from, to)),
            true,
          );
      }
      return marks.update({ filter: (from, to) => changes.touchesRange(from, to) === false }).map(changes);
    },
    provide: (field) => EditorView.decorations.from(field),
  });
}

export const marks = (["doubtful", "misspelling", "found", "learned"] as const).map(marksOf);

/** Shows marks in the editor, if it still holds the text that they are for. */
export function showMarks(view: EditorView | null, kind: MarkKind, text: TaggedText, spans: Mark[]): void {
  if (view?.state.doc.toString() !== toEditable(text)) return;
  view.dispatch({
    effects: setMarks.of({ kind, ranges: editableRanges(text, widenToWords(text.text, spans)) }),
  });
}
