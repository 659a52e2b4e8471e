import type { JSX } from "react";

import { backend } from "../backend/commands";
import type { JobEvent } from "../backend/types";
import { Meter } from "../parts/Meter";
import { activity } from "../parts/wording";
import { showDialog } from "../state/app";
import { attempt } from "../state/notices";
import { useTraining } from "../state/training";

export function TrainingBar(): JSX.Element | null {
  const { doing, trained } = useTraining();
  if (!doing && !trained) return null;
  return (
    <div className="job training">
      {doing ? <Progress doing={doing} /> : <span role="status">Training is done.</span>}
      <button onClick={() => showDialog({ kind: "training" })}>{doing ? "Details" : "See the result"}</button>
    </div>
  );
}

export function Progress({ doing }: { doing: JobEvent }): JSX.Element {
  const { text, share } = activity(doing);
  return (
    <>
      <span>{text}</span>
      <Meter label="Training" solid={share} />
      <button onClick={() => attempt(backend.cancel("learn"))}>Stop training</button>
    </>
  );
}
