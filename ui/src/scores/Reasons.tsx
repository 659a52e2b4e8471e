import type { JSX } from "react";

import type { Estimate, Mark } from "../backend/types";
import { t } from "../messages";
import { Explained } from "../parts/Explained";
import { Meter } from "../parts/Meter";

/** The confidence below which a model's own doubt about a sentence is worth a mention. */
const LOW_CONFIDENCE = -0.15;
/** The move in a score, by the comparison with its rivals, that is worth a mention. */
const NOTABLE_RIVALRY = 0.04;

/** What a score rests on, besides the rule checks and the marks in the translation. */
export function Reasons({ estimate, source }: { estimate: Estimate; source: string }): JSX.Element {
  const { directions, dropped, confidence, fluency, rivalry } = estimate;
  const words = ({ start, end }: Mark): string => Array.from(source).slice(start, end).join("");
  return (
    <div className="reasons">
      {directions && (
        <div className="directions">
          <Direction
            name={t("Complete")}
            asks={t("Is all of the source in it?")}
            value={directions.completeness}
          />
          <Direction
            name={t("Faithful")}
            asks={t("Is all of it in the source?")}
            value={directions.faithfulness}
          />
          {fluency !== null && (
            <Direction name={t("Fluent")} asks={t("Do its words fit together?")} value={fluency} />
          )}
        </div>
      )}
      {dropped.length > 0 && (
        <p>
          {t("Perhaps left out:")}{" "}
          {dropped.map((mark) => (
            <bdi key={mark.start} className="dropped">
              {words(mark)}
            </bdi>
          ))}
        </p>
      )}
      {Math.abs(rivalry) >= NOTABLE_RIVALRY && (
        <p>
          {rivalry > 0
            ? t(
                "It reads better than the other candidates, or agrees more with them, which raised its score.",
              )
            : t(
                "It reads worse than the other candidates, or agrees less with them, which lowered its score.",
              )}
        </p>
      )}
      {confidence !== null && confidence < LOW_CONFIDENCE && (
        <p>{t("The model was less sure than it usually is.")}</p>
      )}
    </div>
  );
}

function Direction({ name, asks, value }: { name: string; asks: string; value: number }): JSX.Element {
  return (
    <span>
      <Explained about={t("{question} 0 means not at all, and 1 fully.", { question: asks })}>
        {name} {value.toFixed(2)}
      </Explained>
      <Meter label={asks} solid={value} />
    </span>
  );
}
