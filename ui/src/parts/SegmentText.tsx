import type { JSX, ReactNode } from "react";

import type { LanguageInfo, Mark, TaggedText } from "../backend/types";
import { MARK_DESCRIPTIONS, type MarkKind } from "../editor/marks";
import {
  editableRanges,
  type Piece,
  pieces,
  tagLabel,
  tagTitle,
  toEditable,
  widenToWords,
} from "../editor/tags";

interface Props {
  content: TaggedText;
  language: LanguageInfo;
  placeholders?: string[];
  /** The marks of each kind, which may overlap. */
  marks?: Partial<Record<MarkKind, Mark[]>>;
}

export function SegmentText({ content, language, placeholders = [], marks = {} }: Props): JSX.Element {
  const ranges = (Object.keys(marks) as MarkKind[]).flatMap((kind) =>
    editableRanges(content, widenToWords(content.text, marks[kind] ?? [])).map((range) => ({
      ...range,
      kind,
    })),
  );
  const marked = ({ from, to, text }: Piece): ReactNode[] => {
    const edges = ranges
      .flatMap((range) => [range.from, range.to])
      .filter((edge) => from < edge && edge < to);
    const cuts = [...new Set([from, ...edges])].sort((a, b) => a - b);
    return cuts.map((start, index) => {
      const part = text.slice(start - from, (cuts[index + 1] ?? to) - from);
      const kinds = ranges.filter((range) => range.from <= start && start < range.to).map(({ kind }) => kind);
      if (kinds.length === 0) return part;
      return (
        <span
          key={start}
          className={kinds.join(" ")}
          title={kinds.map((kind) => MARK_DESCRIPTIONS[kind]).join(". ")}
        >
          {part}
        </span>
      );
    });
  };
  return (
    <p className="text" lang={language.tag} dir={language.direction}>
      {pieces(toEditable(content), content.tags, placeholders).map((piece) => {
        if (piece.tag)
          return (
            <span key={piece.from} className="tag" title={tagTitle(piece.tag, content.tags)}>
              {tagLabel(piece.tag, content.tags)}
            </span>
          );
        return piece.isPlaceholder ? (
          <span key={piece.from} className="placeholder" dir="ltr">
            {piece.text}
          </span>
        ) : (
          marked(piece)
        );
      })}
    </p>
  );
}
