import { type JSX, useCallback, useState } from "react";

import { backend } from "../backend/commands";
import { pairOf } from "../backend/pair";
import type { DocumentInfo, LogEntry, LogFilter } from "../backend/types";
import { useQuery } from "../backend/useQuery";
import { interfaceLanguage, t } from "../messages";
import { Problem } from "../parts/Problem";
import { POLICIES, shortName } from "../parts/wording";
import { runInBackground } from "../state/notices";
import { storeSegments, useWorkspace } from "../state/workspace";
import { figure } from "./figures";
import { StoredTrace } from "./StoredTrace";

const PAGE_SIZE = 100;
const ORIGINS: Record<string, string> = {
  qe: t("Estimate"),
  post_edit: t("Post-edit"),
  withdrawn: t("Post-edit undone"),
  label: t("Label"),
};
const MENUS = { arm: t("Model"), origin: t("Origin"), annotator: t("Annotator") };
const NO_FILTER: LogFilter = { arm: "", origin: "", annotator: "", since: "", until: "", session: null };

function formatTime(time: string): string {
  return time.slice(0, 16).replace("T", " ");
}

function formatValue({ value, scorer, label }: LogEntry): string {
  if (value === null) return "";
  if (scorer?.startsWith("rank,")) return t("No. {rank, number}", { rank: value });
  return label ? value.toLocaleString(interfaceLanguage()) : figure(value, 2);
}

export function Log({ document }: { document: DocumentInfo }): JSX.Element {
  const [{ filter, skip }, setView] = useState({ filter: NO_FILTER, skip: 0 });
  const [opened, setOpened] = useState<LogEntry>();
  const changes = useWorkspace((workspace) => (workspace.job ? null : workspace.changes));
  const { value: choices } = useQuery(backend.logChoices, changes);
  const { value: entries, error } = useQuery(
    useCallback(() => backend.log(filter, skip, PAGE_SIZE), [filter, skip]),
    changes,
  );
  const changeFilter = (part: Partial<LogFilter>): void =>
    setView({ filter: { ...filter, ...part }, skip: 0 });
  const menu = (
    name: keyof typeof MENUS,
    all: string,
    values: string[],
    show: (value: string) => string,
  ): JSX.Element => (
    <select
      name={name}
      aria-label={MENUS[name]}
      value={filter[name]}
      onChange={({ target }) => changeFilter({ [name]: target.value })}
    >
      <option value="">{all}</option>
      {values.map((value) => (
        <option key={value} value={value}>
          {show(value)}
        </option>
      ))}
    </select>
  );
  const setWithdrawn = (
    { label, annotator }: { label?: string; annotator?: string },
    isWithdrawn: boolean,
  ): void => {
    const own =
      useWorkspace.getState().opened?.documents.find(({ id }) => id === opened?.document) ?? document;
    runInBackground(
      backend
        .setWithdrawn(pairOf(own), label ?? null, annotator ?? null, isWithdrawn)
        .then(() => storeSegments([])),
    );
    setOpened(opened && { ...opened, is_withdrawn: isWithdrawn });
  };
  return (
    <div className="labelling">
      <main className="sheet log">
        <div className="inline filters">
          <select
            aria-label={t("Session")}
            value={filter.session ?? ""}
            onChange={({ target }) => changeFilter({ session: Number(target.value) || null })}
          >
            <option value="">{t("All sessions")}</option>
            {choices?.sessions.map(({ id, document, purpose, settings, started_at, outcome }) => (
              <option key={id} value={id}>
                {t("{time}, {document}, {purpose}, {method}: {outcome}", {
                  time: formatTime(started_at),
                  document,
                  purpose,
                  method: POLICIES[settings.policy].name,
                  outcome: outcome ?? t("not ended"),
                })}
              </option>
            ))}
          </select>
          {menu("arm", t("All models"), choices?.arms ?? [], shortName)}
          {menu("origin", t("All origins"), Object.keys(ORIGINS), (origin) => ORIGINS[origin] ?? origin)}
          {menu("annotator", t("All annotators"), choices?.annotators ?? [], String)}
          <input
            type="date"
            aria-label={t("From this day")}
            onChange={({ target }) => changeFilter({ since: target.value })}
          />
          <input
            type="date"
            aria-label={t("Until this day")}
            onChange={({ target }) => changeFilter({ until: target.value })}
          />
        </div>
        {error !== undefined && <Problem message={error} />}
        <div className="entries">
          {entries?.length === 0 && <p className="empty">{t("Nothing matches.")}</p>}
          {entries?.map((entry, index) => (
            <button
              key={index}
              className="entry"
              aria-current={entry === opened}
              onClick={() => setOpened(entry)}
            >
              <span className="hint">{formatTime(entry.given_at)}</span>
              <span>
                {ORIGINS[entry.origin]}{" "}
                <bdi className="hint">
                  {entry.is_withdrawn
                    ? t("{annotator}, withdrawn", { annotator: entry.annotator ?? "" })
                    : entry.annotator}
                </bdi>
              </span>
              <strong>{formatValue(entry)}</strong>
              <span title={entry.arm ?? ""}>{shortName(entry.arm ?? "–")}</span>
              <bdi>{entry.text}</bdi>
            </button>
          ))}
        </div>
        <p className="inline">
          <button disabled={skip === 0} onClick={() => setView({ filter, skip: skip - PAGE_SIZE })}>
            {t("Newer")}
          </button>
          <button
            disabled={entries?.length !== PAGE_SIZE}
            onClick={() => setView({ filter, skip: skip + PAGE_SIZE })}
          >
            {t("Older")}
          </button>
          <span className="hint">{t("Times are in UTC.")}</span>
        </p>
      </main>
      <aside className="inspector" aria-label={t("Trace")}>
        {!opened && <p className="empty">{t("Choose a row to see how its translation was made.")}</p>}
        {opened && <StoredTrace entry={opened} document={document} onWithdraw={setWithdrawn} />}
      </aside>
    </div>
  );
}
