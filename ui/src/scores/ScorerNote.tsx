import type { JSX } from "react";

import type { DocumentInfo } from "../backend/types";
import { rich, t } from "../messages";
import { Explained } from "../parts/Explained";
import { Warnings } from "../parts/Problem";
import { languageName } from "../parts/wording";
import { useStanding } from "./standing";

/** Names a scorer, and says how far it can be trusted in this language pair. */
export function ScorerNote({
  scorer,
  document,
  isDetailed = false,
}: {
  scorer: string;
  document: DocumentInfo;
  /** Whether the scorer is named, with its correlation. */
  isDetailed?: boolean;
}): JSX.Element {
  const { measured, isProven } = useStanding(scorer, document);
  const from = languageName(document.from);
  const to = languageName(document.to);
  const caution = measured
    ? t(
        "For {from} to {to}, the score agrees only weakly with people. Read every segment, even one with a high score.",
        { from, to },
      )
    : t(
        "The score was never measured against people for {from} to {to}. Read every segment, even one with a high score.",
        { from, to },
      );
  const name = (
    <Explained
      about={t(
        "The model that gives the scores. It reads the source and the translation, and estimates how much of the meaning they share.",
      )}
    >
      {scorer}
    </Explained>
  );
  return (
    <div className="scorer">
      <p className="hint">
        {isDetailed
          ? rich("Scored by {scorer}: an estimate, not a check of grammar.", { scorer: name })
          : t("A score is an estimate from 0 to 1, not a check of grammar.")}{" "}
        {measured && isProven && t("For {from} to {to}, it agrees with people.", { from, to })}{" "}
        {measured && isDetailed && (
          <Explained
            about={t(
              "How closely the scores followed people’s judgements in a test: 0 is not at all, and 1 is perfectly.",
            )}
          >
            {t("Correlation {correlation}", { correlation: measured.pearson.toFixed(2) })}
          </Explained>
        )}
      </p>
      {!isProven && measured !== undefined && <Warnings warnings={[caution]} />}
    </div>
  );
}
