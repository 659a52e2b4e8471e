import type { JSX } from "react";

import { t } from "../messages";
import { Explained } from "./Explained";

/** The figure by which candidates are ranked. */
export function Reward({ reward }: { reward: number }): JSX.Element {
  return (
    <span className="hint">
      <Explained
        about={t(
          "The reward ranks the candidates. It joins the score, the trust in this model, and how far the other models agree. The highest comes first.",
        )}
      >
        {t("reward {reward}", { reward: reward.toFixed(2) })}
      </Explained>
    </span>
  );
}
