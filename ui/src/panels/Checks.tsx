import { type JSX, useCallback, useEffect, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";

import { backend } from "../backend/commands";
import type { Check, DocumentInfo } from "../backend/types";
import { useQuery } from "../backend/useQuery";
import { focusEditor } from "../editor/handle";
import { t } from "../messages";
import { Problem, Warnings } from "../parts/Problem";
import { languageName, sentence } from "../parts/wording";
import { afterSaving, goTo } from "../state/editing";
import { checkAndExport } from "../state/files";
import { dismissFinding, setShownFindings } from "../state/findings";
import { runInBackground } from "../state/notices";
import { useWorkspace } from "../state/workspace";
import { Panel } from "./Panel";

/** The names of the checks, the gravest first. */
const CHECKS: Record<Check, string> = {
  conflict: t("Conflicts"),
  review: t("Review"),
  omission: t("Omissions"),
  model: t("Model"),
  untranslated: t("Untranslated"),
  tags: t("Tags"),
  numbers: t("Numbers"),
  units: t("Units"),
  terms: t("Terms"),
  inconsistent: t("Consistency"),
  doubled: t("Doubled words"),
  punctuation: t("Punctuation"),
  length: t("Length"),
  tones: t("Tone marks"),
  spelling: t("Spelling"),
  empty: t("Empty"),
  unconfirmed: t("Unconfirmed"),
};
/** The checks whose findings end only when the segment is translated or confirmed. */
const UNDISMISSABLE: Check[] = ["empty", "unconfirmed", "conflict", "review"];
const MAX_LISTED = 300;
const REFRESH_MILLISECONDS = 1000;

export function Checks({
  document,
  isBeforeExport,
}: {
  document: DocumentInfo;
  isBeforeExport: boolean;
}): JSX.Element {
  // Each press of its key makes a new panel, and so a new check.
  const opening = useWorkspace((workspace) => workspace.panel);
  const [round, setRound] = useState(0);
  const load = useCallback(
    () => afterSaving(() => Promise.resolve()).then(() => backend.findings(document.id)),
    [document.id],
  );
  const { value: findings, error } = useQuery(
    load,
    useMemo(() => [opening, round], [opening, round]),
  );
  const { value: dictionary } = useQuery(
    useCallback(() => backend.dictionary(document.to.tag), [document.to.tag]),
  );
  const dismiss = (number: number, message: string): void =>
    runInBackground(dismissFinding(document.id, number, message).then(() => setRound((last) => last + 1)));
  useEffect(() => setShownFindings(findings ?? []), [findings]);
  // The list follows the edits, once they pause.
  useEffect(() => {
    let timer: number | undefined;
    const unsubscribe = useWorkspace.subscribe((workspace, before) => {
      if (workspace.changes === before.changes) return;
      clearTimeout(timer);
      timer = window.setTimeout(() => setRound((last) => last + 1), REFRESH_MILLISECONDS);
    });
    return () => {
      unsubscribe();
      clearTimeout(timer);
    };
  }, []);
  const isChanging = useWorkspace((workspace) => workspace.isRedrafting || workspace.job !== null);
  const [only, setOnly] = useState("");
  const again = useRef<HTMLButtonElement>(null);
  useEffect(() => again.current?.focus(), [opening]);

  const kinds = Object.entries(CHECKS).map(([check, name]) => ({
    check,
    name,
    all: findings?.filter((one) => one.check === check) ?? [],
  }));
  const listed = kinds.filter(({ check }) => only === "" || check === only).flatMap(({ all }) => all);
  const jump = (number: number): void => {
    flushSync(() => goTo(number - 1));
    focusEditor();
  };
  const tools = (
    <>
      <select aria-label={t("Kind of finding")} value={only} onChange={({ target }) => setOnly(target.value)}>
        <option value="">
          {findings
            ? t("{findings, plural, one {# finding} other {# findings}}", { findings: findings.length })
            : t("Checking…")}
        </option>
        {kinds
          .filter(({ check, all }) => all.length > 0 || check === only)
          .map(({ check, name, all }) => (
            <option key={check} value={check}>
              {name} ({all.length})
            </option>
          ))}
      </select>
      <button ref={again} onClick={() => setRound(round + 1)}>
        {t("Check again")}
      </button>
      <span className="space" />
      {isBeforeExport && (
        <button className="primary" title="Ctrl+E" onClick={() => runInBackground(checkAndExport())}>
          {findings?.length === 0 ? t("Export") : t("Export anyway")}
        </button>
      )}
    </>
  );
  return (
    <Panel title={t("Check")} tools={tools}>
      {error !== undefined && <Problem message={error} />}
      {isBeforeExport && isChanging && (
        <Warnings warnings={[t("Drafts are still being written. An export has them as they are now.")]} />
      )}
      {findings?.length === 0 && <p className="hint">{t("Nothing was found.")}</p>}
      {dictionary === null && (
        <p className="hint">
          {t(
            "Spelling was not checked, as no dictionary for {language} was found. Add one under Memory and terms (Ctrl+R).",
            { language: languageName(document.to) },
          )}
        </p>
      )}
      {listed.slice(0, MAX_LISTED).map(({ segment, check, message }, index) => (
        <div key={index} className="dismissable">
          <button className="line finding" onClick={() => jump(segment)}>
            <span className="hint">{segment}</span>
            <strong>{CHECKS[check]}</strong>
            <span>{sentence(message)}</span>
          </button>
          {!UNDISMISSABLE.includes(check) && (
            <button
              className="quiet"
              title={t("Until this translation changes")}
              onClick={() => dismiss(segment, message)}
            >
              {t("Dismiss")}
            </button>
          )}
        </div>
      ))}
      {listed.length > MAX_LISTED && (
        <p className="hint">
          {t("And {n, plural, one {# other} other {# others}}.", { n: listed.length - MAX_LISTED })}
        </p>
      )}
    </Panel>
  );
}
