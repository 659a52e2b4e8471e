import { save } from "@tauri-apps/plugin-dialog";
import { type JSX, useState } from "react";

import { backend } from "../backend/commands";
import { pairOf } from "../backend/pair";
import type { DocumentInfo, LabelReport, ReportScope, ReportTable } from "../backend/types";
import { t } from "../messages";
import { useAsyncAction } from "../parts/useAsyncAction";
import { fileName } from "../parts/wording";

const TABLES: Record<ReportTable, string> = {
  systems: t("Systems"),
  tests: t("Significance tests"),
  errors: t("Errors"),
  edits: t("Post-editing"),
  annotators: t("Annotators"),
  agreement: t("Agreement"),
  disagreements: t("Disagreements"),
};

interface Props {
  document: DocumentInfo;
  scope: ReportScope;
  report?: LabelReport;
}

export function ReportExport({ document, scope, report }: Props): JSX.Element {
  const [table, setTable] = useState<ReportTable>("systems");
  const { isBusy, outcome, run } = useAsyncAction();
  const write = async (chosen: ReportTable | null): Promise<string[]> => {
    const extension = chosen ? "csv" : "html";
    const path = await save({
      title: chosen ? t("Export the table") : t("Export the report"),
      defaultPath: `${chosen ?? "report"}.${extension}`,
    });
    if (path === null) return [];
    const named = fileName(path).includes(".") ? path : `${path}.${extension}`;
    await backend.exportResults(pairOf(document), scope, chosen, named);
    return [t("Exported to {path}", { path: named })];
  };
  const isDisabled = isBusy || !report?.answers;
  return (
    <>
      <div className="inline exports">
        <select
          name="table"
          aria-label={t("The table to export")}
          value={table}
          onChange={({ target }) => setTable(target.value as ReportTable)}
        >
          {Object.entries(TABLES).map(([key, name]) => (
            <option key={key} value={key}>
              {name}
            </option>
          ))}
        </select>
        <button disabled={isDisabled} onClick={() => run(() => write(table))}>
          {t("Export the table")}
        </button>
        <button className="primary" disabled={isDisabled} onClick={() => run(() => write(null))}>
          {t("Export the report")}
        </button>
      </div>
      {outcome}
    </>
  );
}
