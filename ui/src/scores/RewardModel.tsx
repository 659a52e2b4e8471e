import { type JSX, useState } from "react";

import { backend } from "../backend/commands";
import type { RewardTraining } from "../backend/types";
import { Meter } from "../parts/Meter";
import { Problem } from "../parts/Problem";
import { activity, count } from "../parts/wording";
import { attempt, notify } from "../state/notices";
import { receive } from "../state/work";

interface Props {
  document: number;
  training: RewardTraining | null;
}

export function RewardModel({ document, training }: Props): JSX.Element {
  const [doing, setDoing] = useState<{ text: string; share?: number } | null>(null);
  const [failure, setFailure] = useState<string | null>(null);
  const train = async (): Promise<void> => {
    setDoing({ text: "Starting" });
    setFailure(null);
    try {
      await backend.trainRewardModel(document, (event) => {
        if (event.kind === "warning") notify("warning", event.message);
        else setDoing((still) => still && activity(event));
      });
    } catch (error) {
      if (error !== "cancelled") setFailure(String(error));
    }
    setDoing(null);
    receive([]);
  };
  return (
    <section aria-label="Reward model">
      <h3>Reward model</h3>
      <p className="hint">
        When several models translate a segment, it picks among them. It learns your taste from the segments
        that you confirm, each time that translation starts.
      </p>
      {training && <Accuracies training={training} />}
      {failure !== null && <Problem message={failure} />}
      {doing ? (
        <div className="inline" role="status">
          <button onClick={() => attempt(backend.cancel("train"))}>Stop</button>
          {doing.text} <Meter label={doing.text} solid={doing.share} />
        </div>
      ) : (
        <button onClick={() => void train()}>Train now</button>
      )}
    </section>
  );
}

function Accuracies({ training }: { training: RewardTraining }): JSX.Element {
  const rankers: [name: string, accuracy: number, isInUse: boolean][] = [
    ["The score alone", training.estimate_alone, false],
    ["The score, and agreement between models", training.untrained, !training.is_in_use],
    [`Trained on ${count(training.segments, "segment")}`, training.trained, training.is_in_use],
  ];
  return (
    <table className="figures">
      <thead>
        <tr>
          <td />
          <th>Of two candidates, prefers the one nearer to yours</th>
        </tr>
      </thead>
      <tbody>
        {rankers.map(([name, accuracy, isInUse]) => (
          <tr key={name}>
            <th>
              {name} {isInUse && <span className="badge">In use</span>}
            </th>
            <td>{Math.round(100 * accuracy)}%</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
