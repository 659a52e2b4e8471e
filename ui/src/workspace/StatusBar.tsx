import { CircleAlert, HardDrive } from "lucide-react";
import type { JSX } from "react";

import { rich, t } from "../messages";
import { RemoteServerWarning } from "../models/parts";
import { deviceOf } from "../parts/wording";
import { saveAll } from "../state/editing";
import { useWorkspace } from "../state/workspace";

export function StatusBar({ path }: { path: string }): JSX.Element {
  const hasDrafts = useWorkspace((workspace) => workspace.drafts.size > 0);
  const failure = useWorkspace((workspace) => workspace.saveFailure);
  const backend = useWorkspace((workspace) => workspace.backend);
  const arms = useWorkspace((workspace) => workspace.settings?.arms);
  const isReadOnly = useWorkspace((workspace) => workspace.opened?.is_read_only);
  const isRedrafting = useWorkspace((workspace) => workspace.isRedrafting);
  if (failure !== null) {
    return (
      <footer className="status failed" role="alert">
        <CircleAlert />
        <span className="path">{t("Not saved. {failure}", { failure })}</span>
        <button onClick={() => void saveAll()}>{t("Retry")}</button>
      </footer>
    );
  }
  return (
    <footer className="status">
      <HardDrive />
      <span className="path" title={path}>
        {isReadOnly
          ? t("This project is read-only. To change it, open a copy.")
          : hasDrafts
            ? t("Saving…")
            : t("Saved")}
      </span>
      {isRedrafting && <span className="redrafting">{t("Updating the drafts…")}</span>}
      <RemoteServerWarning arms={arms ?? []} />
      {backend !== null && (
        <span className="device">{t("Models run on {device}", { device: deviceOf(backend) })}</span>
      )}
      <span>{rich("{keys} confirms", { keys: <kbd>Ctrl+Enter</kbd> })}</span>
    </footer>
  );
}
