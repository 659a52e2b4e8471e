import { type JSX, useCallback } from "react";

import { backend } from "../backend/commands";
import type { DocumentInfo, Segment } from "../backend/types";
import { useQuery } from "../backend/useQuery";
import { focusEditor, insert } from "../editor/handle";
import { NoteText, Uses } from "../linguist/NoteText";
import { rich, t } from "../messages";
import { Problem } from "../parts/Problem";
import { SegmentText } from "../parts/SegmentText";
import { arrow } from "../parts/wording";
import { replace } from "../state/editing";
import { useWorkspace } from "../state/workspace";

interface Props {
  segment: Segment;
  document: DocumentInfo;
}

const ELEMENTS = { same: "span", removed: "del", added: "ins" } as const;

export function Matches({ segment, document }: Props): JSX.Element {
  const load = useCallback(() => backend.matches(segment.id), [segment.id]);
  const { value: matches, error, isStale } = useQuery(load, segment.terms);
  const shown = isStale ? [] : (matches ?? []);
  return (
    <section className="matches">
      {shown.length > 0 && <h3>{t("Memory")}</h3>}
      {error !== undefined && <Problem message={error} />}
      {shown.map(({ score, origin, differences, target, repaired, is_partly_repaired }, index) => (
        <article key={index} className="match">
          <header>
            <strong>{score}%</strong>
            <bdi className="hint">{origin}</bdi>
            <button
              className="quiet"
              title={`Alt+${index + 1}`}
              onClick={() => {
                replace(repaired ?? target, null);
                focusEditor();
              }}
            >
              {repaired && !is_partly_repaired ? t("Use repaired") : t("Use")}
            </button>
          </header>
          {score < 100 && (
            <p className="text differences" lang={document.from.tag} dir={document.from.direction}>
              {differences.map(({ change, text }, at) => {
                const Element = ELEMENTS[change];
                return <Element key={at}>{text}</Element>;
              })}
            </p>
          )}
          <SegmentText content={target} language={document.to} placeholders={segment.placeholders} />
          {repaired && (
            <div className="repaired">
              <span className="hint">
                {is_partly_repaired
                  ? t("Only partly repaired: check each difference")
                  : t("Repaired for this segment")}
              </span>
              <SegmentText content={repaired} language={document.to} placeholders={segment.placeholders} />
            </div>
          )}
        </article>
      ))}
    </section>
  );
}

export function Terms({ segment, document }: Props): JSX.Element {
  const terms = new Map(
    segment.terms.flatMap((hit) =>
      hit.terms.map((term) => [`${term.source}\n${term.target}`, term] as const),
    ),
  );
  return (
    <section className="terms">
      {terms.size > 0 && (
        <h3>
          {t("Terms")} <span>{t("Ctrl+T inserts")}</span>
        </h3>
      )}
      {[...terms].map(([key, { source, target, note, is_forbidden }]) => (
        <p key={key}>
          <bdi lang={document.from.tag}>{source}</bdi> {arrow()}{" "}
          {is_forbidden ? (
            <span className="forbidden">
              {rich("never {term}", { term: <bdi lang={document.to.tag}>{target}</bdi> })}
            </span>
          ) : (
            <button className="quiet" onClick={() => insert(target)}>
              <bdi lang={document.to.tag}>{target}</bdi>
            </button>
          )}{" "}
          <bdi className="hint">{note}</bdi>
        </p>
      ))}
    </section>
  );
}

export function CulturalNotes({ segment, document }: Props): JSX.Element {
  const noteChanges = useWorkspace((workspace) => workspace.noteChanges);
  const { value, isStale } = useQuery(
    useCallback(() => backend.notesFor(segment.id), [segment.id]),
    `${noteChanges} ${segment.status}`,
  );
  const notes = isStale ? [] : (value ?? []);
  return (
    <section>
      {notes.length > 0 && (
        <h3>
          {t("Cultural notes")} <span>{t("F3 shows why")}</span>
        </h3>
      )}
      {notes.map((note) => (
        <article key={note.concept} className="note">
          <NoteText note={note} document={document} />
          <Uses uses={note.uses} />
        </article>
      ))}
    </section>
  );
}
