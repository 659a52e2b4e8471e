import type { JSX } from "react";

import { backend } from "../backend/commands";
import type { RewardTraining } from "../backend/types";
import { t } from "../messages";
import { useJob } from "../parts/useJob";
import { storeSegments } from "../state/workspace";

interface Props {
  document: number;
  training: RewardTraining | null;
}

export function RewardModel({ document, training }: Props): JSX.Element {
  const { isBusy, status, run } = useJob("train_reward");
  const train = (): void =>
    run((listen) => backend.trainRewardModel(document, listen).finally(() => storeSegments([])));
  return (
    <section aria-label={t("Choosing among candidates")}>
      <h3>{t("Choosing among candidates")}</h3>
      <p className="hint">
        {t(
          "When several models translate a segment, a small model picks among them. It learns your taste from the segments that you confirm, each time that translation starts.",
        )}
      </p>
      {training && <Accuracies training={training} />}
      {status}
      <button disabled={isBusy} onClick={train}>
        {t("Train now")}
      </button>
    </section>
  );
}

function Accuracies({ training }: { training: RewardTraining }): JSX.Element {
  const rankers: [name: string, accuracy: number, isInUse: boolean][] = [
    [t("The score alone"), training.estimate_alone, false],
    [t("The score, and agreement between models"), training.untrained, !training.is_in_use],
    [
      t("Trained on {segments, plural, one {# segment} other {# segments}}", { segments: training.segments }),
      training.trained,
      training.is_in_use,
    ],
  ];
  return (
    <table className="figures">
      <thead>
        <tr>
          <td />
          <th>{t("Of two candidates, prefers the one nearer to yours")}</th>
        </tr>
      </thead>
      <tbody>
        {rankers.map(([name, accuracy, isInUse]) => (
          <tr key={name}>
            <th>
              {name} {isInUse && <span className="badge">{t("In use")}</span>}
            </th>
            <td>{Math.round(100 * accuracy)}%</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
