import { type JSX, useCallback } from "react";

import { backend } from "../backend/commands";
import type { Band, DocumentInfo } from "../backend/types";
import { useQuery } from "../backend/useQuery";
import { t } from "../messages";
import { Modal } from "../parts/Modal";
import { Problem } from "../parts/Problem";
import { locale } from "../parts/wording";
import { saveAll } from "../state/editing";
import { EffortTable } from "./EffortTable";

function cells({ segments, words, confirmed_words, editing_seconds }: Band): string[] {
  const seconds = Math.round(editing_seconds);
  const wordsPerHour =
    seconds > 0 ? Math.round((3600 * confirmed_words) / seconds).toLocaleString(locale()) : "";
  const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  return [
    ...[segments, words, confirmed_words].map((number) => number.toLocaleString(locale())),
    time,
    wordsPerHour,
  ];
}

export function StatisticsDialog({ document }: { document: DocumentInfo }): JSX.Element {
  const { value, error } = useQuery(
    useCallback(() => saveAll().then(() => backend.statistics(document.id)), [document.id]),
  );
  return (
    <Modal title={t("Statistics")}>
      <div className="body">
        {error !== undefined && <Problem message={error} />}
        {!value && error === undefined && (
          <p className="hint">{t("Looking each segment up in the memory…")}</p>
        )}
        {value && (
          <table className="figures">
            <thead>
              <tr>
                {[
                  "",
                  t("Segments"),
                  t("Words"),
                  t("Words confirmed"),
                  t("Minutes editing"),
                  t("Words an hour"),
                ].map((name) => (
                  <th key={name}>{name}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {[...value.bands, value.total].map((band) => (
                <tr key={band.name}>
                  <th>{band.name}</th>
                  {cells(band).map((cell, column) => (
                    <td key={column}>{cell}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        )}
        <p className="hint">
          {t(
            "Words are those of the source. What you confirmed in this file is not counted as a match for it.",
          )}
        </p>
        {value && <EffortTable effort={value.effort} />}
      </div>
    </Modal>
  );
}
