import type { JSX } from "react";

import { backend, type JobEvent } from "../backend/commands";
import { t } from "../messages";
import { Meter } from "../parts/Meter";
import { activity, fileName } from "../parts/wording";
import { showDialog } from "../state/app";
import { runInBackground } from "../state/notices";
import { useIsOwnTraining, useTraining } from "../state/training";

export function TrainingBar(): JSX.Element | null {
  const { progress, trained, project = "" } = useTraining();
  const isOwn = useIsOwnTraining();
  if (!progress && !trained) return null;
  return (
    <div className="job training">
      {progress ? <Progress progress={progress} /> : <span role="status">{t("Training is done.")}</span>}
      {isOwn ? (
        <button onClick={() => showDialog({ kind: "training" })}>
          {progress ? t("Details") : t("See the result")}
        </button>
      ) : (
        <span className="hint">{t("For {file}", { file: fileName(project) })}</span>
      )}
    </div>
  );
}

export function Progress({ progress }: { progress: JobEvent }): JSX.Element {
  const { text, share } = activity(progress);
  return (
    <>
      <span>{text}</span>
      <Meter label={t("Training")} solid={share} />
      <button onClick={() => runInBackground(backend.cancel("train_model"))}>{t("Stop training")}</button>
    </>
  );
}
