import { open } from "@tauri-apps/plugin-dialog";
import { type JSX, useCallback, useState } from "react";

import { backend } from "../backend/commands";
import type { DocumentInfo, Figure } from "../backend/types";
import { useQuery } from "../backend/useQuery";
import { t } from "../messages";
import { Modal } from "../parts/Modal";
import { Problem } from "../parts/Problem";
import { fileName } from "../parts/wording";
import { saveAll } from "../state/editing";
import { useWorkspace } from "../state/workspace";
import { FigureTable } from "./FigureTable";
import { RewardModel } from "./RewardModel";

export function ScoresDialog({ document }: { document: DocumentInfo }): JSX.Element {
  // A running job changes the project often, and confirms nothing.
  const changes = useWorkspace((workspace) => (workspace.job ? null : workspace.changes));
  const load = useCallback(() => backend.scoreReport(document.id), [document.id]);
  const { value: report, error } = useQuery(load, changes);
  return (
    <Modal title={t("Scores")}>
      <div className="body scores">
        {error !== undefined && <Problem message={error} />}
        <section aria-label={t("Against your translations")}>
          <h3>{t("Against your translations")}</h3>
          <p className="hint">
            {report?.arms.length === 0
              ? t("Confirm some segments, and each model is scored against them here.")
              : t("An edit resembles the candidate that it started from, which flatters that model.")}
          </p>
          {report && report.arms.length > 0 && (
            <FigureTable
              rows={report.arms.map((one) => [
                t("{model} ({n, plural, one {# segment} other {# segments}})", {
                  model: one.arm,
                  n: one.segments,
                }),
                one.figures,
              ])}
            />
          )}
        </section>
        <AgainstReference document={document.id} />
        <RewardModel document={document.id} training={report?.reward_model ?? null} />
      </div>
    </Modal>
  );
}

function AgainstReference({ document }: { document: number }): JSX.Element {
  const [outcome, setOutcome] = useState<{ row?: [string, Figure[]]; error?: string }>({});
  const choose = async (): Promise<void> => {
    const path = await open({ title: t("Choose a reference translation") });
    if (path === null) return;
    await saveAll();
    setOutcome({ row: [fileName(path), await backend.scoreAgainst(document, path)] });
  };
  return (
    <section aria-label={t("Against a reference")}>
      <h3>{t("Against a reference")}</h3>
      <p className="hint">
        {t("Scores this document against a text file that has one line for each segment.")}
      </p>
      {outcome.row && <FigureTable rows={[outcome.row]} />}
      {outcome.error !== undefined && <Problem message={outcome.error} />}
      <button onClick={() => void choose().catch((error: unknown) => setOutcome({ error: String(error) }))}>
        {t("Choose a reference")}
      </button>
    </section>
  );
}
