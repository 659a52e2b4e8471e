import type { JSX } from "react";

import type { LanguageInfo, TextSpan } from "../backend/types";
import { SegmentText } from "./SegmentText";

interface Props {
  text: string;
  language: LanguageInfo;
  spans?: (TextSpan | null)[];
}

/** Plain text in its language, with some of its words marked. */
export function Marked({ text, language, spans = [] }: Props): JSX.Element {
  return (
    <SegmentText
      content={{ text, tags: [] }}
      language={language}
      marks={{ found: spans.filter((span) => span !== null) }}
    />
  );
}
