import type { JSX } from "react";

import type { Figure } from "../backend/types";

const METRICS: Record<string, [name: string, about: string]> = {
  bleu: ["BLEU", "Shared words and phrases. Higher is better."],
  "chrf++": ["chrF++", "Shared letters and words. Higher is better."],
  ter: ["TER", "Edits needed in 100 words. Lower is better."],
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
                  <span className="hint" title="The 95% interval">
                    {interval.low.toFixed(1)} to {interval.high.toFixed(1)}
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
