import type { JSX } from "react";

import type { Figure } from "../backend/types";
import { t } from "../messages";

const METRICS: Record<string, [name: string, about: string]> = {
  bleu: ["BLEU", t("Shared words and phrases. Higher is better.")],
  "chrf++": ["chrF++", t("Shared letters and words. Higher is better.")],
  ter: ["TER", t("Edits needed in 100 words. Lower is better.")],
};

export function FigureTable({ rows }: { rows: [name: string, figures: Figure[]][] }): JSX.Element {
  return (
    <table className="figures">
      <thead>
        <tr>
          <td />
          {rows[0]?.[1].map(({ metric }) => (
            <th key={metric} title={METRICS[metric]?.[1]}>
              {METRICS[metric]?.[0] ?? metric}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([name, figures]) => (
          <tr key={name}>
            <th>{name}</th>
            {figures.map(({ metric, score, interval }) => (
              <td key={metric}>
                {score.toFixed(1)}
                {interval && (
                  <span className="hint" title={t("The 95% interval")}>
                    {t("{low} to {high}", { low: interval.low.toFixed(1), high: interval.high.toFixed(1) })}
                  </span>
                )}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
