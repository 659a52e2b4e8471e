import { type JSX, useState } from "react";

import { backend } from "../backend/commands";
import type { Model } from "../backend/types";
import { t } from "../messages";
import { Modal } from "../parts/Modal";
import { Problem } from "../parts/Problem";
import { LanguageField } from "../setup/LanguageField";
import { changePreferences, useStartup } from "../state/app";
import { runInBackground } from "../state/notices";
import { AddModel, AddServer } from "./forms";
import { MachineReport } from "./MachineReport";
import { ModelRow } from "./ModelRow";
import { CommercialWork, ModelJob } from "./parts";
import { useModelList } from "./useModelList";

export function ModelsPage(): JSX.Element {
  const { preferences } = useStartup();
  const [from, setFrom] = useState(preferences.from ?? "");
  const [to, setTo] = useState(preferences.to ?? "");
  const { value: models, error } = useModelList(from, to);
  const { value: scorers = [] } = useModelList(from, to, backend.optionalScorers);
  const isHere = models?.filter((model) => model.is_downloaded || model.kind !== "catalog") ?? [];
  const evidence = models?.find((model) => model.evidence !== null)?.evidence;
  const groups: [title: string, models: Model[]][] = [
    [t("Yours"), isHere],
    [t("To download"), models?.filter((model) => !isHere.includes(model)) ?? []],
    [t("Optional scorers and name models"), scorers],
  ];
  return (
    <Modal title={t("Models")} isWide>
      <div className="body">
        <div className="columns three">
          <LanguageField name="From" label={t("From")} tag={from} onChange={setFrom} mayBeAny />
          <LanguageField name="Into" label={t("Into")} tag={to} onChange={setTo} mayBeAny />
          <MemoryField />
        </div>
        <CommercialWork />
        <AddModel />
        <AddServer />
        {error !== undefined && <Problem message={error} />}
        {evidence && (
          <details className="hint">
            <summary>{t("Why these are recommended")}</summary>
            {t(
              "The order follows the scores that others have published, where higher is better. We have not measured it.",
            )}{" "}
            {evidence}
          </details>
        )}
        {groups.map(
          ([title, group]) =>
            group.length > 0 && (
              <section key={title} aria-label={title}>
                <h3>{title}</h3>
                <ul className="options">
                  {group.map((model) => (
                    <ModelRow key={model.id} model={model} pair={from && to ? [from, to] : null} />
                  ))}
                </ul>
              </section>
            ),
        )}
        <MachineReport />
      </div>
      <ModelJob />
    </Modal>
  );
}

function MemoryField(): JSX.Element {
  const { preferences, usual_memory_mb } = useStartup();
  const save = (gigabytes: number): void =>
    runInBackground(changePreferences({ memory_mb: gigabytes > 0 ? Math.ceil(gigabytes * 1000) : null }));
  return (
    <label>
      {t("Memory for models, in GB")}
      <input
        type="number"
        min={0}
        step="any"
        placeholder={t("{gigabytes}, three quarters of all", {
          gigabytes: (usual_memory_mb / 1000).toFixed(1),
        })}
        defaultValue={preferences.memory_mb === null ? "" : preferences.memory_mb / 1000}
        onBlur={({ target }) => save(target.valueAsNumber)}
      />
    </label>
  );
}
