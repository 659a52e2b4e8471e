import type { JSX } from "react";

import type { EditRecord, LanguageInfo, Segment } from "../backend/types";
import { t } from "../messages";
import { SegmentText } from "../parts/SegmentText";
import { locale, MATCHES, STATUSES } from "../parts/wording";
import { replace } from "../state/editing";

const KINDS = {
  edit: null,
  undo: t("Undo"),
  redo: t("Redo"),
  conflict: t("Not applied: another program wrote first"),
  import: t("With a version of the file"),
};

interface Props {
  segment: Segment;
  edits: EditRecord[];
  language: LanguageInfo;
}

export function History({ segment, edits, language }: Props): JSX.Element | null {
  if (edits.length === 0) return null;
  return (
    <details className="history" open={segment.has_conflict}>
      <summary>{t("History ({n})", { n: edits.length })}</summary>
      {edits.toReversed().map(({ kind, status, target, made_at, author, filled_from }, index) => (
        <article key={edits.length - index} className="candidate">
          <header>
            <strong>
              {kind === "conflict" && filled_from === "file"
                ? t("Not applied: the new file’s")
                : (KINDS[kind] ?? (filled_from === "memory" ? MATCHES.exact.status : STATUSES[status]))}
            </strong>
            <bdi className="hint">{author}</bdi>
            <time className="hint">
              {new Date(made_at).toLocaleString(locale(), { dateStyle: "medium", timeStyle: "short" })}
            </time>
            <button className="quiet" onClick={() => replace(target, segment.arm)}>
              {t("Use")}
            </button>
          </header>
          <SegmentText content={target} language={language} placeholders={segment.placeholders} />
        </article>
      ))}
    </details>
  );
}
