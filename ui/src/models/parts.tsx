// What the Models page, the first start and the set-up dialog share.

import { CloudUpload, Square } from "lucide-react";
import type { JSX, ReactNode } from "react";

import { backend } from "../backend/commands";
import type { Model } from "../backend/types";
import { t } from "../messages";
import { Meter } from "../parts/Meter";
import { Problem } from "../parts/Problem";
import { listOf, size } from "../parts/wording";
import { changePreferences, remoteHosts, useStartup } from "../state/app";
import { dismissFailure, useModels } from "../state/models";
import { runInBackground } from "../state/notices";

export function ModelSummary({ model, children }: { model: Model; children?: ReactNode }): JSX.Element {
  return (
    <span className="about">
      <strong>{model.name}</strong>{" "}
      {model.is_recommended && <span className="badge">{t("Recommended")}</span>}{" "}
      {model.is_quick && <span className="badge">{t("Quick start")}</span>}{" "}
      {model.is_non_commercial && <span className="badge caution">{t("Non-commercial")}</span>}{" "}
      {model.access_page !== null && !model.is_downloaded && (
        <span className="badge caution">{t("Needs access")}</span>
      )}{" "}
      {model.remote_host !== null && (
        <span className="badge caution">
          {t("Sends text to {remoteHost}", { remoteHost: model.remote_host })}
        </span>
      )}
      <span className="hint">{model.summary}</span>
      {children}
    </span>
  );
}

export function ModelLocation({ model }: { model: Model }): JSX.Element {
  const missing = model.kind === "added" ? t("Missing") : size(model.download_mb);
  const here = model.is_downloaded ? t("On this computer") : missing;
  return <span className="hint">{model.kind === "server" ? t("Server") : here}</span>;
}

/** Says so if any of `arms` is a server on another machine. */
export function RemoteServerWarning({ arms }: { arms: string[] }): JSX.Element | null {
  const hosts = remoteHosts(useStartup(), arms);
  if (hosts.length === 0) return null;
  return (
    <span className="leaves" role="note">
      <CloudUpload /> {t("Text leaves this computer, for {names}", { names: listOf(hosts) })}
    </span>
  );
}

export function CommercialWork(): JSX.Element {
  const { is_non_commercial } = useStartup().preferences;
  return (
    <label className="check">
      <input
        type="checkbox"
        name="commercial"
        checked={!is_non_commercial}
        onChange={({ target }) =>
          runInBackground(
            changePreferences({ is_commercial: target.checked, is_non_commercial: !target.checked }),
          )
        }
      />
      {t("Commercial work: leave out the models whose licence forbids it")}
    </label>
  );
}

export function ModelJob(): JSX.Element | null {
  const { job, failure } = useModels();
  if (failure !== null) {
    return (
      <Problem message={failure.message}>
        <button onClick={() => void failure.retry()}>{t("Retry")}</button>
        <button onClick={dismissFailure}>{t("Dismiss")}</button>
      </Problem>
    );
  }
  if (!job) return null;
  return (
    <div className="job" role="status">
      <span>{job.text}</span>
      <Meter label={job.text} solid={job.share} />
      <button onClick={() => runInBackground(backend.cancel("models"))}>
        <Square /> {t("Stop")}
      </button>
    </div>
  );
}
