import { type JSX, useCallback } from "react";

import { backend } from "../backend/commands";
import type { Backup } from "../backend/types";
import { useQuery } from "../backend/useQuery";
import { t } from "../messages";
import { Modal } from "../parts/Modal";
import { Problem } from "../parts/Problem";
import { useAsyncAction } from "../parts/useAsyncAction";
import { fileName, locale } from "../parts/wording";
import { restoreBackup } from "../state/files";

/** Offers a project's backups. `problem` is why the file cannot be opened. */
export function BackupsDialog({ path, problem }: { path: string; problem?: string }): JSX.Element {
  const { value: backups } = useQuery(useCallback(() => backend.backups(path), [path]));
  const { isBusy, outcome, run } = useAsyncAction();
  return (
    <Modal title={t("Backups of {file}", { file: fileName(path) })}>
      <div className="body">
        {problem !== undefined && <Problem message={problem} />}
        <p className="hint">
          {backups?.length === 0
            ? t("This file has no backup yet.")
            : t("Restoring loses nothing: the file as it is now is kept beside the restored one.")}
        </p>
        <div className="options">
          {backups?.map((backup) => (
            <p key={backup.path} className="option">
              <span className="about">
                {new Date(backup.made_at).toLocaleString(locale(), {
                  dateStyle: "medium",
                  timeStyle: "medium",
                })}
                <bdi className="hint">{progress(backup)}</bdi>
              </span>
              <button disabled={isBusy} onClick={() => run(() => restoreBackup(path, backup).then(() => []))}>
                {t("Restore")}
              </button>
            </p>
          ))}
        </div>
        {outcome}
      </div>
    </Modal>
  );
}

function progress({ documents }: Backup): string {
  return documents
    .map(({ name, confirmed, segments }) =>
      t("{name}: {confirmed, number} of {segments, number} confirmed", { name, confirmed, segments }),
    )
    .join("; ");
}
