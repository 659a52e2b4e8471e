import type { JSX } from "react";

import type { DocumentInfo, Estimate } from "../backend/types";
import { t } from "../messages";
import { level } from "../scores/levels";
import { useStanding } from "../scores/standing";
import { Explained } from "./Explained";

/** A score's badge. It is green only where high scores are known to be good, in the pair of `document`. */
export function Score({
  estimate: { score, scorer },
  document,
  isLabelled = false,
}: {
  estimate: Estimate;
  document?: DocumentInfo;
  /** Whether the figure has its name, and its explanation on focus too. The grid has no room or tab stop for them. */
  isLabelled?: boolean;
}): JSX.Element {
  const { isProven } = useStanding(scorer, document);
  const isUnproven = level(score) === "good" && !isProven;
  const about = isUnproven
    ? t(
        "An estimate of the translation’s quality from 0 to 1, by {scorer}. For these languages, a high score is not known to mean a good translation.",
        { scorer },
      )
    : t("An estimate of the translation’s quality from 0 to 1, by {scorer}. Higher is better.", { scorer });
  return (
    <span
      className={`score ${isUnproven ? "unproven" : level(score)}`}
      title={isLabelled ? undefined : about}
    >
      {isLabelled ? (
        <Explained about={about}>{t("score {score}", { score: score.toFixed(2) })}</Explained>
      ) : (
        score.toFixed(2)
      )}
    </span>
  );
}
