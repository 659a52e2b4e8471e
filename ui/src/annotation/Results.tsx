import "../styles/results.css";

import { type JSX, useCallback, useMemo, useState } from "react";

import { backend } from "../backend/commands";
import { pairOf } from "../backend/pair";
import type { DocumentInfo, LabelReport, ReportScope } from "../backend/types";
import { useQuery } from "../backend/useQuery";
import { Standings } from "../inspector/Standings";
import { t } from "../messages";
import { Problem } from "../parts/Problem";
import { runInBackground } from "../state/notices";
import { storeSegments, useWorkspace } from "../state/workspace";
import { AnnotatorFigures } from "./AnnotatorFigures";
import { Disagreements } from "./Disagreements";
import { EditRates, ErrorCounts } from "./ErrorCounts";
import { Ranking } from "./Ranking";
import { ReportExport } from "./ReportExport";
import { Retraining } from "./Retraining";

export function Results({ document, reviewer }: { document: DocumentInfo; reviewer: string }): JSX.Element {
  // An empty name stands for all labels. Until one is chosen, the newest campaign shows.
  const [chosen, setChosen] = useState<string>();
  const [isRandomOnly, setIsRandomOnly] = useState(false);
  // A running job changes the project often, and adds no label.
  const changes = useWorkspace((workspace) => (workspace.job ? null : workspace.changes));
  const { value: campaigns, error: campaignsError } = useQuery(
    useCallback(() => backend.reportedCampaigns(pairOf(document)), [document]),
    changes,
  );
  const campaign = chosen ?? campaigns?.at(-1) ?? "";
  const scope = useMemo<ReportScope>(
    () => ({ campaign: campaign || null, is_random_only: isRandomOnly && !campaign }),
    [campaign, isRandomOnly],
  );
  const load = useCallback(() => backend.labelResults(pairOf(document), scope), [document, scope]);
  const { value: report, error = campaignsError, isStale } = useQuery(campaigns ? load : null, changes);
  const withdraw = (annotator: string): void =>
    runInBackground(
      backend.setWithdrawn(pairOf(document), null, annotator, true).then(() => storeSegments([])),
    );
  return (
    <main className="sheet results report" aria-busy={isStale && error === undefined}>
      <header>
        <label className="inline">
          {t("Results of")}
          <select name="scope" value={campaign} onChange={({ target }) => setChosen(target.value)}>
            <option value="">{t("All labels")}</option>
            {campaigns?.map((name) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </select>
        </label>
        {!campaign && (
          <label className="check">
            <input
              type="checkbox"
              checked={isRandomOnly}
              onChange={({ target }) => setIsRandomOnly(target.checked)}
            />
            {t("Only campaigns and random questions")}
          </label>
        )}
        <ReportExport document={document} scope={scope} report={report} />
        {error !== undefined && <Problem message={error} />}
      </header>
      {report && (
        <div>
          <Coverage report={report} />
          {report.rankings.map((ranking) => (
            <Ranking key={ranking.measure} ranking={ranking} />
          ))}
          {!campaign && (
            <div className="inspector">
              <Standings document={document.id} />
            </div>
          )}
          <Retraining document={document} last={report.retrained} />
        </div>
      )}
      {report && (
        <div>
          <ErrorCounts systems={report.errors} />
          <EditRates systems={report.edit_rates} />
          <AnnotatorFigures report={report} onWithdraw={withdraw} />
          <Disagreements document={document} all={report.disagreements} lastReviewer={reviewer} />
        </div>
      )}
    </main>
  );
}

/** Says what limits the rankings: missing answers, a biased choice of segments, or no labels at all. */
function Coverage({
  report: { campaign, answers, is_biased, rankings },
}: {
  report: LabelReport;
}): JSX.Element {
  const planned = campaign ? campaign.segments * campaign.protocol.annotators_per_item : 0;
  return (
    <div className="coverage hint">
      {answers < planned && (
        <p>
          {t(
            "{answers, number} of {planned, plural, one {# question is} other {# questions are}} answered, so these figures may still change.",
            { answers, planned },
          )}
        </p>
      )}
      {is_biased && rankings.length > 0 && (
        <p>{t("Some segments were chosen for being hard to decide, so this comparison may be biased.")}</p>
      )}
      {rankings.length === 0 && <p>{t("There are no such labels on any system yet.")}</p>}
    </div>
  );
}
