import type { JSX } from "react";

import { backend } from "../backend/commands";
import type { Contrast as Outcome, LanguageInfo, Segment } from "../backend/types";
import { Marked } from "../parts/Marked";
import { useJob } from "../parts/useJob";
import { shortName } from "../parts/wording";
import { Uses } from "./NoteText";

interface Props {
  segment: Segment;
  concept: string;
  language: LanguageInfo;
}

/** The segment's translation with one note, and without any. */
export function Contrast({ segment, concept, language }: Props): JSX.Element {
  const { value, isBusy, status, run } = useJob<Outcome[]>("contrast");
  return (
    <section aria-label="What the note changes">
      <h3>What the note changes</h3>
      {!value && !isBusy && (
        <button
          className="wrapping"
          onClick={() => run((listen) => backend.contrast(segment.id, concept, listen))}
        >
          <span>
            Translate with and without <bdi>{concept}</bdi>
          </span>
        </button>
      )}
      {status}
      {value?.map(({ arm, means, ...texts }) => (
        <article key={arm} className="note contrast">
          <span className="hint">Without</span>
          <Marked text={texts.without} language={language} />
          <span className="hint">With</span>
          <Marked text={texts.with} language={language} />
          <Uses uses={means.map((one) => ({ arm, means: one }))} />
          {means.length === 0 && (
            <p className="hint uses">
              The note changed nothing for {shortName(arm)}, which takes no instructions. It follows only an
              adapted note’s paraphrase, or a rendering that it lacks.
            </p>
          )}
        </article>
      ))}
    </section>
  );
}
