import { type JSX, useCallback } from "react";

import { backend } from "../backend/commands";
import type { DocumentInfo, LanguageInfo, Segment, TokenPiece } from "../backend/types";
import { useQuery } from "../backend/useQuery";
import { t } from "../messages";
import { Problem } from "../parts/Problem";
import { shortName } from "../parts/wording";

export function Tokens({ segment, document }: { segment: Segment; document: DocumentInfo }): JSX.Element {
  const { value: splits, error } = useQuery(
    useCallback(() => backend.splitIntoTokens(segment.id), [segment.id]),
    segment.target.text,
  );
  return (
    <section aria-label={t("Tokens")}>
      <h3>{t("Tokens")}</h3>
      <p className="hint">
        {t(
          "The pieces that each tokenizer cuts the source and the translation into. ▁ is a space, a grey piece marks a change of script, and a dashed one is unknown to the tokenizer.",
        )}
      </p>
      {error !== undefined && <Problem message={error} />}
      {splits?.map(({ tokenizer, source, target }, index) => {
        const unknown = [...source, ...target].filter(({ is_unknown }) => is_unknown).length;
        // The first tokenizer is our own, and the others are those of the models.
        const isOwn = index === 0;
        return (
          <article key={tokenizer} className="note">
            <header>
              <strong>{isOwn ? t("Script-aware") : shortName(tokenizer)}</strong>
              {unknown > 0 && (
                <span className="hint">
                  {t("{n, plural, one {# unknown piece} other {# unknown pieces}}", { n: unknown })}
                </span>
              )}
            </header>
            <p className="hint">
              {isOwn
                ? t("Learned from this document and the memory, for comparison. No model uses it.")
                : t("This model’s own tokenizer.")}
            </p>
            <p className="hint">
              {t("Source: {n, plural, one {# token} other {# tokens}}", { n: source.length })}
            </p>
            <Pieces pieces={source} language={document.from} />
            {target.length > 0 && (
              <p className="hint">
                {t("Translation: {n, plural, one {# token} other {# tokens}}", { n: target.length })}
              </p>
            )}
            <Pieces pieces={target} language={document.to} />
          </article>
        );
      })}
    </section>
  );
}

function Pieces({ pieces, language }: { pieces: TokenPiece[]; language: LanguageInfo }): JSX.Element {
  return (
    <p className="tokens" lang={language.tag} dir={language.direction}>
      {pieces.map(({ text, is_unknown, is_marker }, index) => (
        <bdi
          key={index}
          data-kind={is_unknown ? "unknown" : is_marker ? "marker" : undefined}
          title={is_unknown ? t("Unknown to this tokenizer") : undefined}
        >
          {text}
        </bdi>
      ))}
    </p>
  );
}
