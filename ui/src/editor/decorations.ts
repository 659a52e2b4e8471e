// Tags as chips that the caret steps over, and placeholders that read left to right in any text.

import { type Extension, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, Direction, EditorView, WidgetType } from "@codemirror/view";

import type { Tag } from "../backend/types";
import { type Piece, pieces, tagLabel, tagTitle } from "./tags";

class Chip extends WidgetType {
  constructor(
    readonly tag: Tag,
    readonly tags: Tag[],
  ) {
    super();
  }

  override eq(other: Chip): boolean {
    return other.tag.id === this.tag.id;
  }

  toDOM(): HTMLElement {
    return Object.assign(document.createElement("span"), {
      className: "tag",
      textContent: tagLabel(this.tag, this.tags),
      title: tagTitle(this.tag, this.tags),
    });
  }
}

const ISOLATE = Decoration.mark({
  class: "placeholder",
  attributes: { dir: "ltr" },
  bidiIsolate: Direction.LTR,
});

export function decorations(tags: Tag[], placeholders: string[]): Extension {
  const field = (
    decorate: (piece: Piece) => Decoration | undefined,
    facets: (typeof EditorView.atomicRanges | typeof EditorView.bidiIsolatedRanges)[],
  ): Extension => {
    const find = (text: string): DecorationSet =>
      Decoration.set(
        pieces(text, tags, placeholders).flatMap(
          (piece) => decorate(piece)?.range(piece.from, piece.to) ?? [],
        ),
      );
    return StateField.define({
      create: (state) => find(state.doc.toString()),
      update: (found, change) => (change.docChanged ? find(change.newDoc.toString()) : found),
      provide: (self) => [
        EditorView.decorations.from(self),
        facets.map((facet) => facet.of((view: EditorView) => view.state.field(self))),
      ],
    });
  };
  return [
    field(({ tag }) => tag && Decoration.replace({ widget: new Chip(tag, tags) }), [EditorView.atomicRanges]),
    field(({ isPlaceholder }) => (isPlaceholder ? ISOLATE : undefined), [EditorView.bidiIsolatedRanges]),
  ];
}
