import { save } from "@tauri-apps/plugin-dialog";
import { type JSX, useEffect, useRef, useState } from "react";

import { backend } from "../backend/commands";
import { pairOf } from "../backend/pair";
import type { DocumentInfo, ProjectHit } from "../backend/types";
import { t } from "../messages";
import { AuthorField } from "../parts/AuthorField";
import { Modal } from "../parts/Modal";
import { Problem } from "../parts/Problem";
import { useJob } from "../parts/useJob";
import { fileName } from "../parts/wording";
import { showDialog } from "../state/app";
import { visit } from "../state/files";
import { runInBackground } from "../state/notices";
import { HitRow } from "./HitRow";
import { hitKey, useProjectHits } from "./useProjectHits";

const PAGE_ROWS = 100;

const FILTERS = [
  { name: t("Any verdict"), passes: () => true },
  { name: t("Not judged"), passes: ({ verdict }: ProjectHit) => verdict === null },
  { name: t("Judged right"), passes: ({ verdict }: ProjectHit) => verdict?.is_right === true },
  { name: t("Judged wrong"), passes: ({ verdict }: ProjectHit) => verdict?.is_right === false },
];

function hasText({ hit, source, target, verdict }: ProjectHit, wanted: string): boolean {
  const fold = (text = ""): string => text.normalize().toLowerCase();
  const texts = [hit.concept, source, target, verdict?.author, verdict?.comment];
  return texts.some((text) => fold(text).includes(fold(wanted.trim())));
}

/** All hits of cultural notes in the project's documents of this language pair. */
export function HitList({ document }: { document: DocumentInfo }): JSX.Element {
  const [withHeldBack, setWithHeldBack] = useState(false);
  const [filter, setFilter] = useState(0);
  const [text, setText] = useState("");
  const [limit, setLimit] = useState(PAGE_ROWS);
  const [failure, setFailure] = useState<string>();
  const { hits, isBusy, searchStatus, contrastStatus, judge, contrast } = useProjectHits(
    document,
    withHeldBack,
  );
  const listed = hits?.filter((row) => FILTERS[filter]?.passes(row) && hasText(row, text)) ?? [];
  const lacking = listed.filter(({ translations }) => !translations);

  // Pressing Export saves the comment that is being typed, so the rows are read only after that.
  const judging = useRef<Promise<void>>(Promise.resolve());
  const newest = useRef(listed);
  useEffect(() => {
    newest.current = listed;
  });

  const exporting = useJob<string | null>("occurrences");
  const choosePath = (title: string, name: string): Promise<string | null> =>
    save({ title, defaultPath: `${name}.${pairOf(document).join("-")}.csv` });
  const exportHits = (): void =>
    exporting.run(async () => {
      await judging.current;
      const path = await choosePath(t("Export the hits"), "hits");
      if (path === null) return null;
      await backend.exportHits(newest.current, path);
      return t("Exported {n, plural, one {# hit} other {# hits}} to {name}.", {
        n: newest.current.length,
        name: fileName(path),
      });
    });
  const exportAlignments = (): void =>
    exporting.run(async (listen) => {
      const path = await choosePath(t("Export the word alignments"), "alignments");
      if (path === null) return null;
      const n = await backend.exportWordAlignments(pairOf(document), path, listen);
      return t("Exported the alignments of {n, plural, one {# segment} other {# segments}} to {name}.", {
        n,
        name: fileName(path),
      });
    });
  const isWaiting = isBusy || exporting.isBusy;

  return (
    <Modal
      title={t("Hits in the project, {from} → {to}", { from: document.from.name, to: document.to.name })}
      isWide
    >
      <div className="inline hit-filters">
        <input
          aria-label={t("Search the hits")}
          placeholder={t("Search the hits")}
          dir="auto"
          data-first
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <select
          aria-label={t("Verdict")}
          value={filter}
          onChange={({ target }) => setFilter(Number(target.value))}
        >
          {FILTERS.map(({ name }, index) => (
            <option key={name} value={index}>
              {name}
            </option>
          ))}
        </select>
        <label className="check">
          <input
            type="checkbox"
            checked={withHeldBack}
            disabled={exporting.isBusy}
            onChange={({ target }) => setWithHeldBack(target.checked)}
          />
          {t("Also those held back")}
        </label>
        <AuthorField />
      </div>
      <div className="body hit-list">
        {listed.length > 0 && (
          <table>
            <thead>
              <tr>
                <th>{t("Note")}</th>
                <th>{t("Source and translation")}</th>
                <th>{t("Without and with the note")}</th>
                <th>{t("Verdict")}</th>
              </tr>
            </thead>
            <tbody>
              {listed.slice(0, limit).map((row) => (
                <HitRow
                  key={hitKey(row)}
                  row={row}
                  document={document}
                  onJudge={(isRight, comment) => {
                    judging.current = judge(row, isRight, comment).then(
                      () => setFailure(undefined),
                      (error: unknown) => setFailure(String(error)),
                    );
                  }}
                  onVisit={() => {
                    showDialog(null);
                    runInBackground(visit(row));
                  }}
                />
              ))}
            </tbody>
          </table>
        )}
        {listed.length > limit && (
          <button onClick={() => setLimit(limit + PAGE_ROWS)}>{t("Show more")}</button>
        )}
        {hits && listed.length === 0 && (
          <p className="empty">
            {hits.length === 0 ? t("No note is found in the project.") : t("No hit passes this filter.")}
          </p>
        )}
      </div>
      <div className="hit-status">
        {searchStatus}
        {contrastStatus}
        {exporting.status}
        {failure !== undefined && <Problem message={failure} />}
        {!exporting.isBusy && exporting.value && (
          <p className="hint" role="status">
            {exporting.value}
          </p>
        )}
      </div>
      <footer>
        <span className="hint">
          {hits && t("{n, plural, one {# hit} other {# hits}}", { n: listed.length })}
        </span>
        <button disabled={isWaiting || lacking.length === 0} onClick={() => contrast(lacking)}>
          {t("Translate the rest both ways")}
        </button>
        <button disabled={isWaiting} onClick={exportAlignments}>
          {t("Export the word alignments")}
        </button>
        <button className="primary" disabled={isWaiting || listed.length === 0} onClick={exportHits}>
          {t("Export the hits")}
        </button>
      </footer>
    </Modal>
  );
}
