import { type JSX, useCallback } from "react";

import { backend } from "../backend/commands";
import { useQuery } from "../backend/useQuery";
import { t } from "../messages";
import { Explained } from "../parts/Explained";
import { shortName } from "../parts/wording";
import { useWorkspace } from "../state/workspace";

export function Standings({ document }: { document: number }): JSX.Element | null {
  const changes = useWorkspace((workspace) => workspace.changes);
  const { value: standings } = useQuery(
    useCallback(() => backend.standings(document), [document]),
    changes,
  );
  if (!standings?.length) return null;
  return (
    <section className="standings">
      <h3>{t("Learned so far")}</h3>
      <table>
        <thead>
          <tr>
            <th>{t("Model")}</th>
            <th>
              <Explained
                about={t(
                  "The model’s mean reward, from 0 to 1. It comes from scores, and from what you confirm or label.",
                )}
              >
                {t("Quality")}
              </Explained>
            </th>
            <th>
              <Explained about={t("How many of this model’s translations that is based on.")}>
                {t("Turns")}
              </Explained>
            </th>
          </tr>
        </thead>
        <tbody>
          {standings.map(({ arm, mean_reward, pulls }) => (
            <tr key={arm}>
              <th title={arm}>{shortName(arm)}</th>
              <td>{mean_reward.toFixed(3)}</td>
              <td>{pulls}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p className="hint">
        {t("Each segment that you confirm or label counts at once, and for more than a score does.")}
      </p>
    </section>
  );
}
