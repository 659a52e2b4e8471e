import { open } from "@tauri-apps/plugin-dialog";
import { X } from "lucide-react";
import type { JSX } from "react";

import type { CampaignSystem, DocumentInfo } from "../backend/types";
import { t } from "../messages";
import { IconButton } from "../parts/IconButton";
import { fileName, shortName } from "../parts/wording";
import { ModelPicker } from "../setup/ModelPicker";
import { useModelChoice } from "../setup/useModelChoice";
import { runInBackground } from "../state/notices";
import { useWorkspace } from "../state/workspace";

interface Props {
  document: DocumentInfo;
  systems: CampaignSystem[];
  onChange: (systems: CampaignSystem[]) => void;
}

const originOf = ({ source }: CampaignSystem): string => ("file" in source ? source.file : source.model);

/** The systems of a new campaign: files and models, each with the name that the results give it. */
export function SystemFields({ document, systems, onChange }: Props): JSX.Element {
  const client = useWorkspace((workspace) => workspace.opened?.client ?? null);
  const offered = useModelChoice(document.from.tag, document.to.tag, [], client);
  const arms = systems.flatMap(({ source }) => ("model" in source ? [source.model] : []));
  const setArms = (chosen: string[]): void => {
    const kept = systems.filter(({ source }) => "file" in source || chosen.includes(source.model));
    const added = chosen.filter((model) => !arms.includes(model));
    onChange([...kept, ...added.map((model) => ({ name: shortName(model), source: { model } }))]);
  };
  const addFiles = async (): Promise<void> => {
    const paths = (await open({ title: t("Add files of translations"), multiple: true })) ?? [];
    const added = paths.filter((path) => !systems.map(originOf).includes(path));
    onChange([
      ...systems,
      ...added.map((file) => ({ name: fileName(file).replace(/\.[^.]+$/, ""), source: { file } })),
    ]);
  };
  return (
    <fieldset>
      <legend>{t("Systems")}</legend>
      <p className="hint">
        {t("Add two or more. A file needs a line for each line or each segment of the document.")}
      </p>
      {systems.map((system) => (
        <div key={originOf(system)} className="system">
          <input
            required
            dir="auto"
            maxLength={100}
            aria-label={t("Name of the system {origin}", { origin: originOf(system) })}
            value={system.name}
            onChange={({ target }) =>
              onChange(systems.map((one) => (one === system ? { ...one, name: target.value } : one)))
            }
          />
          <bdi className="hint" title={originOf(system)}>
            {fileName(originOf(system))}
          </bdi>
          <IconButton
            icon={X}
            label={t("Remove {name}", { name: system.name })}
            onClick={() => onChange(systems.filter((one) => one !== system))}
          />
        </div>
      ))}
      <button type="button" onClick={() => runInBackground(addFiles())}>
        {t("Add files")}
      </button>
      <details>
        <summary>{t("Add models")}</summary>
        <ModelPicker choice={{ ...offered, arms, setArms }} />
      </details>
    </fieldset>
  );
}
