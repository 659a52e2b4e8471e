import type { JSX } from "react";

import { backend, type JobEvent } from "../backend/commands";
import type { DocumentInfo, Trained } from "../backend/types";
import { t } from "../messages";
import { Modal } from "../parts/Modal";
import { fuses } from "../parts/wording";
import { showDialog, useStartup } from "../state/app";
import { runInBackground } from "../state/notices";
import { dismissResult, useIsOwnTraining, useTraining } from "../state/training";
import { startTranslating } from "../state/translating";
import { useWorkspace } from "../state/workspace";
import { Progress } from "./TrainingBar";
import { TrainingForm } from "./TrainingForm";

export function TrainingDialog({ document }: { document: DocumentInfo }): JSX.Element {
  const { progress, trained: finished } = useTraining();
  const trained = useIsOwnTraining() ? finished : undefined;
  return (
    <Modal title={t("Adapt to this project")}>
      {progress && <Running progress={progress} />}
      {trained && <Result trained={trained} />}
      {!progress && !trained && <TrainingForm document={document} />}
    </Modal>
  );
}

function Notices(): JSX.Element {
  const notices = useTraining((training) => training.notices);
  return (
    <div>
      {notices.map((notice) => (
        <p key={notice} className="hint">
          {notice}
        </p>
      ))}
    </div>
  );
}

function Running({ progress }: { progress: JobEvent }): JSX.Element {
  return (
    <>
      <div className="body">
        <Notices />
        <div className="inline job-progress">
          <Progress progress={progress} />
        </div>
        {progress.kind === "training" && progress.held_out_loss !== null && (
          <p>
            {progress.loss === null
              ? t("Its error (loss) is {heldOut} on the pairs that are kept for testing. Lower is better.", {
                  heldOut: progress.held_out_loss.toFixed(2),
                })
              : t(
                  "Its error (loss) is {heldOut} on the pairs that are kept for testing, and {loss} on those that it learns from. Lower is better.",
                  { heldOut: progress.held_out_loss.toFixed(2), loss: progress.loss.toFixed(2) },
                )}
          </p>
        )}
      </div>
      <footer>
        <button onClick={() => runInBackground(backend.openLab())}>{t("Plot it in the Lab")}</button>
        <button className="primary" onClick={() => showDialog(null)}>
          {t("Go on editing")}
        </button>
      </footer>
    </>
  );
}

function Result({ trained }: { trained: Trained }): JSX.Element {
  const { defaults } = useStartup();
  const settings = useWorkspace((workspace) => workspace.settings) ?? defaults;
  const isFuser = trained.kind === "fusion";
  const use = (): void => {
    dismissResult();
    const policy = fuses(settings.policy) ? settings.policy : "ensemble";
    startTranslating(
      {
        ...settings,
        ...(isFuser
          ? { fuser: trained.model, policy }
          : { arms: [...new Set([...settings.arms, trained.model])] }),
      },
      true,
    );
  };
  return (
    <>
      <div className="body">
        <Notices />
        <table className="figures">
          <thead>
            <tr>
              <th>
                {t("On {pairs, plural, one {# pair} other {# pairs}} that it did not learn from", {
                  pairs: trained.scores[0]?.held_out ?? 0,
                })}
              </th>
              <th>BLEU</th>
              <th>chrF++</th>
            </tr>
          </thead>
          <tbody>
            {trained.scores.map((score) => (
              <tr key={score.name}>
                <th>{score.name}</th>
                <td>{score.bleu.toFixed(1)}</td>
                <td>{score["chrf++"].toFixed(1)}</td>
              </tr>
            ))}
          </tbody>
        </table>
        <p>
          {!isFuser && t("It competes with your other models, so it is chosen only where it does better.")}
          {isFuser &&
            (trained.is_default_fuser
              ? t("It merges candidates better than the usual way (consensus), so this project now uses it.")
              : t("It merges candidates no better than the usual way (consensus), which stays in use."))}
        </p>
        <p className="hint path">{trained.model}</p>
      </div>
      <footer>
        <button onClick={dismissResult}>{t("Train another")}</button>
        <button
          onClick={() => {
            dismissResult();
            showDialog(null);
          }}
        >
          {t("Keep it for later")}
        </button>
        <button className="primary" onClick={use}>
          {t("Translate with it")}
        </button>
      </footer>
    </>
  );
}
