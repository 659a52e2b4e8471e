import type { JSX } from "react";

import { t } from "../messages";
import { reportOnMachine, useModels } from "../state/models";

/** Checks and times the models on this computer, and shows a text that the user can send us. */
export function MachineReport(): JSX.Element {
  const report = useModels((models) => models.report);
  const isBusy = useModels(({ job }) => job !== null);
  return (
    <section className="machine-report" aria-label={t("Report on this computer")}>
      <h3>{t("Report on this computer")}</h3>
      <p className="hint">
        {t(
          "If something is slow or wrong, send us this report. It has your device, and each model’s check and speed, but none of your text.",
        )}
      </p>
      <button disabled={isBusy} onClick={() => void reportOnMachine()}>
        {t("Make a report")}
      </button>
      {report !== null && (
        <textarea
          aria-label={t("Report")}
          readOnly
          rows={14}
          value={report}
          onFocus={({ target }) => target.select()}
        />
      )}
    </section>
  );
}
