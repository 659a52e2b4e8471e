import { type JSX, useCallback } from "react";

import { backend } from "../backend/commands";
import type { DocumentInfo, LogEntry } from "../backend/types";
import { useQuery } from "../backend/useQuery";
import { Corrections } from "../ensemble/Corrections";
import { ChoicePanel } from "../inspector/ChoicePanel";
import { interfaceLanguage, rich, t } from "../messages";
import { Marked } from "../parts/Marked";
import { Warnings } from "../parts/Problem";
import { Score } from "../parts/Score";
import { followsDqn, shortName } from "../parts/wording";
import { closeAnnotation } from "../state/annotation";
import { visit } from "../state/files";
import { runInBackground } from "../state/notices";
import { useWorkspace } from "../state/workspace";

interface Props {
  entry: LogEntry;
  document: DocumentInfo;
  onWithdraw: (which: { label: string } | { annotator: string }, isWithdrawn: boolean) => void;
}

/** A row of the log, with the trace of the session that it belongs to. */
export function StoredTrace({ entry, document, onWithdraw }: Props): JSX.Element {
  const { segment, session, number, label, annotator } = entry;
  const own = useWorkspace((workspace) =>
    workspace.opened?.documents.find(({ id }) => id === entry.document),
  );
  const { from, to } = own ?? document;
  const { value: trace } = useQuery(
    useCallback(
      async () => (segment === null || session === null ? null : backend.traceIn(segment, session)),
      [segment, session],
    ),
  );
  const candidates = [...(trace?.fusion ? [trace.fusion.candidate] : []), ...(trace?.candidates ?? [])];
  return (
    <>
      <section>
        <h3>
          {number === null ? t("Source") : t("Segment {number}", { number })}
          {own && number !== null && (
            <span>
              <button
                className="quiet"
                onClick={() =>
                  runInBackground(closeAnnotation().then(() => visit({ document: own.id, number })))
                }
              >
                {t("Open in the editor")}
              </button>
            </span>
          )}
        </h3>
        <Marked text={entry.source} language={from} />
        {!trace && <Marked text={entry.text} language={to} />}
        <p className="hint">
          {entry.scorer} {entry.comment && rich("“{comment}”", { comment: <bdi>{entry.comment}</bdi> })}
        </p>
        {label !== null && annotator !== null && (
          <p className="chips">
            <button onClick={() => onWithdraw({ label }, !entry.is_withdrawn)}>
              {entry.is_withdrawn ? t("Restore this label") : t("Withdraw this label")}
            </button>
            {entry.is_withdrawn && (
              <button onClick={() => onWithdraw({ annotator }, false)}>
                {t("Restore all labels of this annotator")}
              </button>
            )}
          </p>
        )}
      </section>
      <section>
        {candidates.map(({ arm, text, quality, warnings }) => (
          <article key={arm} className="candidate" aria-current={arm === entry.arm}>
            <header>
              <strong title={arm}>{shortName(arm)}</strong>
              {quality && <Score estimate={quality} />}
            </header>
            <Marked text={text} language={to} />
            <Warnings warnings={warnings} />
          </article>
        ))}
      </section>
      {trace?.group && followsDqn(trace.policy) && (
        <p>
          {t("These models were chosen: {models}.", {
            models: new Intl.ListFormat(interfaceLanguage()).format(
              trace.group.arms.filter(({ chosen }) => chosen).map(({ arm }) => shortName(arm)),
            ),
          })}
        </p>
      )}
      {trace?.choice && !followsDqn(trace.policy) && (
        <ChoicePanel choice={trace.choice} failures={trace.failures} />
      )}
      {trace && <Corrections steps={trace.corrections} language={to} />}
    </>
  );
}
