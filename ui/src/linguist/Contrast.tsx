import type { JSX } from "react";

import { backend } from "../backend/commands";
import type { Contrast as Outcome, LanguageInfo, Segment, TaggedText } from "../backend/types";
import { focusEditor } from "../editor/handle";
import { rich, t } from "../messages";
import { Marked } from "../parts/Marked";
import { useJob } from "../parts/useJob";
import { shortName } from "../parts/wording";
import { replace } from "../state/editing";
import { isReadOnlySegment, useWorkspace } from "../state/workspace";
import { Uses } from "./NoteText";

interface Props {
  segment: Segment;
  concept: string;
  language: LanguageInfo;
}

/** The segment's translation with one note, and without any. */
export function Contrast({ segment, concept, language }: Props): JSX.Element {
  const { value, isBusy, status, run } = useJob<Outcome[]>("contrast");
  const isReadOnly = useWorkspace((workspace) => isReadOnlySegment(workspace, segment));
  const offer = (target: TaggedText, arm: string): JSX.Element =>
    target.text === segment.target.text ? (
      <span className="hint">{t("in use")}</span>
    ) : (
      <button
        className="quiet"
        disabled={isReadOnly}
        onClick={() => {
          replace(target, arm);
          focusEditor();
        }}
      >
        {t("Use")}
      </button>
    );
  return (
    <section aria-label={t("What the note changes")}>
      <h3>{t("What the note changes")}</h3>
      {!value && !isBusy && (
        <button
          className="wrapping"
          onClick={() => run((listen) => backend.contrast(segment.id, concept, listen))}
        >
          <span>{rich("Translate with and without “{concept}”", { concept: <bdi>{concept}</bdi> })}</span>
        </button>
      )}
      {status}
      {value?.map(({ arm, means, ...texts }) => (
        <article key={arm} className="note contrast">
          <span className="hint">{t("Without")}</span>
          <Marked text={texts.without} language={language} />
          {offer({ text: texts.without, tags: texts.without_tags }, arm)}
          <span className="hint">{t("With")}</span>
          <Marked text={texts.with} language={language} />
          {offer({ text: texts.with, tags: texts.with_tags }, arm)}
          <Uses uses={means.map((one) => ({ arm, means: one }))} />
          {means.length === 0 && (
            <p className="hint uses">
              {t(
                "The note changed nothing for {model}, which takes no instructions. It follows only an adapted note’s paraphrase, or a rendering that it lacks.",
                { model: shortName(arm) },
              )}
            </p>
          )}
        </article>
      ))}
    </section>
  );
}
