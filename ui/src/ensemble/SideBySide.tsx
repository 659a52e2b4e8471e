import type { JSX } from "react";

import type { DocumentInfo } from "../backend/types";
import { ChoicePanel } from "../inspector/ChoicePanel";
import { Comments } from "../inspector/Comments";
import { CulturalNotes, Matches, Terms } from "../inspector/Resources";
import { Standings } from "../inspector/Standings";
import { useInspection } from "../inspector/useInspection";
import { t } from "../messages";
import { Explained } from "../parts/Explained";
import { Problem } from "../parts/Problem";
import { useWorkspace } from "../state/workspace";
import { CandidateDiffs } from "./CandidateDiffs";
import { Corrections } from "./Corrections";
import { PolicyEstimates } from "./PolicyEstimates";
import { Result } from "./Result";

/** Every step of the current segment, in the order in which it happened. */
export function SideBySide({ document }: { document: DocumentInfo }): JSX.Element {
  const { value, error, isPrevious } = useInspection();
  const trace = value?.trace?.candidates.length ? value.trace : null;
  const backend = useWorkspace((workspace) => workspace.backend);
  const resources = value && (
    <>
      <Comments segment={value.segment} />
      <Matches segment={value.segment} document={document} />
      <Terms segment={value.segment} document={document} />
      <CulturalNotes segment={value.segment} document={document} />
    </>
  );
  return (
    <aside className="inspector side-by-side" aria-label={t("Side by side")} inert={isPrevious}>
      {error !== undefined && <Problem message={error} />}
      {value && !trace && (
        <div>
          {resources}
          <p className="empty">
            {t("No model has translated this segment. Each step appears here once one has.")}
          </p>
        </div>
      )}
      {value && trace && (
        <>
          <div key={`advisers ${value.segment.id}`}>
            <PolicyEstimates segment={value.segment.id} trace={trace} />
            {trace.choice && (
              <details className="record">
                <summary>{t("The bandit’s figures in full")}</summary>
                <ChoicePanel choice={trace.choice} failures={[]} />
              </details>
            )}
            <Standings document={document.id} />
            {backend !== null && (
              <p className="hint">
                <Explained
                  about={t(
                    "The device, and the precision of the models’ numbers: int8 is quick and small, f32 is exact, and bf16 suits a GPU.",
                  )}
                >
                  {t("Computed on {backend}", { backend })}
                </Explained>
              </p>
            )}
          </div>
          <div key={`rivals ${value.segment.id}`}>
            <CandidateDiffs segment={value.segment} candidates={trace.candidates} document={document} />
            {resources}
          </div>
          {/* It may have no button, and must still scroll by keyboard. */}
          <div key={`result ${value.segment.id}`} tabIndex={0}>
            <Result segment={value.segment} trace={trace} document={document} />
            <Corrections steps={trace.corrections} language={document.to} />
          </div>
        </>
      )}
    </aside>
  );
}
