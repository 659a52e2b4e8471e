import { save } from "@tauri-apps/plugin-dialog";
import { type JSX, useState } from "react";

import { backend } from "../backend/commands";
import { pairOf } from "../backend/pair";
import type { Assignment, DocumentInfo, LabelExport } from "../backend/types";
import { t } from "../messages";
import { useAsyncAction } from "../parts/useAsyncAction";
import { BATCH_EXTENSION } from "../state/annotation";
import { TaskFields } from "./AssignmentForm";
import { importLabelFiles, withBatchExtension } from "./labelFiles";

const EXPORTS: Record<LabelExport, { name: string; file: string }> = {
  labels: { name: t("Export the labels"), file: "labels.jsonl" },
  comet: { name: t("Export for COMET"), file: "comet.csv" },
  pairs: { name: t("Export chosen and rejected pairs"), file: "pairs.jsonl" },
};

export function Files({ document, last }: { document: DocumentInfo; last: Assignment }): JSX.Element {
  const [assignment, setAssignment] = useState(last);
  const [size, setSize] = useState(50);
  const batches = useAsyncAction();
  const tables = useAsyncAction();
  const exportBatch = async (): Promise<string[]> => {
    const path = await save({
      title: t("Export a batch"),
      defaultPath: `${document.name}.${BATCH_EXTENSION}`,
    });
    if (path === null) return [];
    const named = withBatchExtension(path);
    const questions = await backend.exportBatch(document.id, assignment, size, named);
    return [
      t("Wrote {questions, plural, one {# question} other {# questions}} to {path}", {
        questions,
        path: named,
      }),
    ];
  };
  const exportLabels = async (kind: LabelExport): Promise<string[]> => {
    const path = await save({ title: EXPORTS[kind].name, defaultPath: EXPORTS[kind].file });
    if (path !== null) await backend.exportLabels(pairOf(document), kind, path);
    return path === null ? [] : [t("Exported to {path}", { path })];
  };
  return (
    <main className="sheet results">
      <form
        aria-label={t("Batches")}
        onSubmit={(event) => {
          event.preventDefault();
          batches.run(exportBatch);
        }}
      >
        <h2>{t("Label on another machine")}</h2>
        <p className="hint">
          {t(
            "A batch has the questions, and no model’s name or score. Annotators open it in Tarjuman, which needs no model for that, and send it back. Give several the same batch to measure their agreement.",
          )}
        </p>
        <TaskFields assignment={assignment} onChange={setAssignment} />
        <label className="inline">
          {t("Questions")}
          <input
            type="number"
            required
            min={1}
            max={2000}
            value={size || ""}
            onChange={({ target }) => setSize(target.valueAsNumber)}
          />
        </label>
        <p className="inline">
          <button className="primary" disabled={batches.isBusy}>
            {t("Export a batch")}
          </button>
          <button
            type="button"
            disabled={batches.isBusy}
            onClick={() => batches.run(() => importLabelFiles(t("Merge batches"), backend.mergeBatch))}
          >
            {t("Merge batches")}
          </button>
        </p>
        {batches.outcome}
      </form>
      <section aria-label={t("Other tools")}>
        <h2>{t("Other tools")}</h2>
        <p className="hint">
          {t(
            "JSONL, CSV or TSV, as the file’s name says. An import needs source, translation and score; or src, mt and score; or prompt, chosen and rejected.",
          )}
        </p>
        <button
          disabled={tables.isBusy}
          onClick={() =>
            tables.run(() =>
              importLabelFiles(t("Import labels"), (path) => backend.importLabels(pairOf(document), path)),
            )
          }
        >
          {t("Import labels")}
        </button>
        {(Object.keys(EXPORTS) as LabelExport[]).map((kind) => (
          <button key={kind} disabled={tables.isBusy} onClick={() => tables.run(() => exportLabels(kind))}>
            {EXPORTS[kind].name}
          </button>
        ))}
        {tables.outcome}
      </section>
    </main>
  );
}
