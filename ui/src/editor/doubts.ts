// The words that the scorer doubts. A mark follows its words, and goes once they are edited.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

const DOUBT = Decoration.mark({ class: "doubtful", attributes: { title: "Perhaps wrong" } });

export const setDoubts = StateEffect.define<{ from: number; to: number }[]>();

export const doubts = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { changes, effects }) {
    const ranges = effects.find((effect) => effect.is(setDoubts))?.value;
    if (ranges) return Decoration.set(ranges.map(({ from, to }) => DOUBT.range(from, to)));
    return marks.update({ filter: (from, to) => changes.touchesRange(from, to) === false }).map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});
