import type { JSX } from "react";

import type { LanguageInfo, TaggedText } from "../backend/types";
import { pieces, tagLabel, toEditable } from "../editor/tags";

interface Props {
  content: TaggedText;
  language: LanguageInfo;
  placeholders: string[];
}

export function SegmentText({ content, language, placeholders }: Props): JSX.Element {
  return (
    <p className="text" lang={language.tag} dir={language.direction}>
      {pieces(toEditable(content), content.tags, placeholders).map(({ from, text, tag, isPlaceholder }) => {
        if (tag)
          return (
            <span key={from} className="tag">
              {tagLabel(tag)}
            </span>
          );
        return isPlaceholder ? (
          <span key={from} className="placeholder" dir="ltr">
            {text}
          </span>
        ) : (
          text
        );
      })}
    </p>
  );
}
