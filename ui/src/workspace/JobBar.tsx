import { Play, Square } from "lucide-react";
import type { JSX } from "react";

import { t } from "../messages";
import { Meter } from "../parts/Meter";
import { Problem } from "../parts/Problem";
import { activity, listOf } from "../parts/wording";
import { showDialog } from "../state/app";
import { startTranslating, stop, translate } from "../state/translating";
import { countOf, useWorkspace } from "../state/workspace";

/** What the models are doing, or could do. It lies under the grid, so no row moves when it comes and goes. */
export function JobBar(): JSX.Element | null {
  const job = useWorkspace((workspace) => workspace.job);
  const failure = useWorkspace((workspace) => workspace.jobFailure);
  const failedDownloads = useWorkspace((workspace) => workspace.failedDownloads);
  const settings = useWorkspace((workspace) => workspace.settings);
  const left = useWorkspace((workspace) => countOf(workspace.outline, "u"));
  const chooseModels = (): void => showDialog({ kind: "settings" });
  const resume = settings ? (): void => startTranslating(settings) : chooseModels;
  const dismiss = (): void => useWorkspace.setState({ jobFailure: null, failedDownloads: [] });

  if (job) {
    const { text, share } =
      job.kind === "starting" || job.kind === "stopping"
        ? { text: job.kind === "starting" ? t("Starting") : t("Stopping"), share: undefined }
        : activity(job);
    return (
      <div className="job" role="status">
        <span>{text}</span>
        <Meter label={text} solid={share} />
        <button onClick={stop}>
          <Square /> {t("Stop")}
        </button>
      </div>
    );
  }
  if (failure !== null) {
    return (
      <Problem message={failure}>
        <button onClick={resume}>{t("Retry")}</button>
        <button onClick={chooseModels}>{t("Choose models")}</button>
        <button onClick={dismiss}>{t("Dismiss")}</button>
      </Problem>
    );
  }
  if (settings && failedDownloads[0]) {
    const names = listOf(failedDownloads.map(({ arm }) => arm));
    return (
      <Problem
        message={t("The drafts were made without {names}: {cause}", {
          names,
          cause: failedDownloads[0].cause,
        })}
      >
        <button onClick={() => void translate(settings, true)}>{t("Retry")}</button>
        <button onClick={dismiss}>{t("Dismiss")}</button>
      </Problem>
    );
  }
  if (left === 0) return null;
  return (
    <div className="job idle">
      <span>{t("{left, plural, one {# segment} other {# segments}} without a translation", { left })}</span>
      <button onClick={resume}>
        <Play /> {settings ? t("Continue translating") : t("Choose models")}
      </button>
    </div>
  );
}
