import type { JSX } from "react";

import { backend } from "../backend/commands";
import { pairOf } from "../backend/pair";
import type { Contest, DocumentInfo, Retrained } from "../backend/types";
import { t } from "../messages";
import { useJob } from "../parts/useJob";
import { storeSegments } from "../state/workspace";

export function Retraining({
  document,
  last,
}: {
  document: DocumentInfo;
  last: Retrained | null;
}): JSX.Element {
  const { isBusy, status, run } = useJob("retrain");
  const rows: [string, Contest | null | undefined][] = [
    [t("Quality estimate: correlation with your scores"), last?.estimate],
    [t("Ranking of candidates: share of pairs in your order"), last?.reward_model],
  ];
  return (
    <section aria-label={t("Retraining")}>
      <h2>{t("Scorers")}</h2>
      <p className="hint">
        {t(
          "The choice of models learns from each label at once. The scorers learn when you ask, and a new one is used only if it does better on labels that it has not seen.",
        )}
      </p>
      {last && (
        <table className="figures">
          <thead>
            <tr>
              <th>{t("On {labels, plural, one {# label} other {# labels}}", { labels: last.labels })}</th>
              <th>{t("Held out")}</th>
              <th>{t("Old")}</th>
              <th>{t("New")}</th>
              <td />
            </tr>
          </thead>
          <tbody>
            {rows.map(([name, contest]) => (
              <tr key={name}>
                <th>{name}</th>
                <td>{contest?.held_out}</td>
                <td>{contest?.old.toFixed(2)}</td>
                <td>{contest?.new.toFixed(2)}</td>
                <td>
                  {!contest ? (
                    t("Too few labels")
                  ) : contest.is_adopted ? (
                    <span className="badge">{t("Adopted")}</span>
                  ) : (
                    t("Not better")
                  )}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {last?.is_outdated && (
        <p className="hint">
          {t(
            "Some of those labels are withdrawn. The retraining is repeated without them before the scorers are next used.",
          )}
        </p>
      )}
      {status}
      <p className="inline">
        <button
          disabled={isBusy}
          onClick={() =>
            run((listen) => backend.retrain(pairOf(document), listen).finally(() => storeSegments([])))
          }
        >
          {t("Retrain from the labels")}
        </button>
        {last && (
          <button
            disabled={isBusy}
            onClick={() =>
              run(() => backend.undoRetraining(pairOf(document)).finally(() => storeSegments([])))
            }
          >
            {t("Undo the retraining")}
          </button>
        )}
      </p>
    </section>
  );
}
