import type { JSX, ReactNode } from "react";

import type { LanguageInfo, Mark, TaggedText } from "../backend/types";
import { editableRanges, type Piece, pieces, tagLabel, toEditable } from "../editor/tags";

interface Props {
  content: TaggedText;
  language: LanguageInfo;
  placeholders: string[];
  /** Runs of whole words, in order, and the class that they get. */
  marks?: Mark[];
  markedAs?: "doubtful" | "dropped";
}

const MEANINGS = { doubtful: "Perhaps wrong", dropped: "Perhaps left out of the translation" };

export function SegmentText({
  content,
  language,
  placeholders,
  marks = [],
  markedAs = "doubtful",
}: Props): JSX.Element {
  const ranges = editableRanges(content, marks);
  const marked = ({ from, to, text }: Piece): ReactNode[] => {
    const edges = ranges.flatMap((range) => [range.from, range.to]);
    const cuts = [from, ...edges.map((edge) => Math.min(Math.max(edge, from), to)), to];
    return cuts.slice(1).map((end, index) => {
      const part = text.slice((cuts[index] ?? from) - from, end - from);
      if (index % 2 === 0 || part === "") return part;
      return (
        <span key={end} className={markedAs} title={MEANINGS[markedAs]}>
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
            <span key={piece.from} className="tag">
              {tagLabel(piece.tag)}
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
