// Choosing the models for the open document.

import { type JSX, useState } from "react";

import type { DocumentInfo } from "../backend/types";
import { t } from "../messages";
import { RemoteServerWarning } from "../models/parts";
import { languagePair } from "../parts/wording";
import { showDialog, useStartup } from "../state/app";
import { runInBackground } from "../state/notices";
import { choosePrivacy, startTranslating } from "../state/translating";
import { useWorkspace } from "../state/workspace";
import { ModelPicker } from "./ModelPicker";
import { SettingFields } from "./SettingFields";
import { SetupForm } from "./SetupForm";
import { useModelChoice } from "./useModelChoice";

export function SettingsDialog({ document }: { document: DocumentInfo }): JSX.Element {
  const { defaults } = useStartup();
  const { settings: last, startingSettings, outline, opened } = useWorkspace.getState();
  const [initial] = useState(last ?? startingSettings ?? defaults);
  const [settings, setSettings] = useState(initial);
  const [again, setAgain] = useState(!outline.includes("u"));
  const choice = useModelChoice(document.from.tag, document.to.tag, initial.arms, opened?.client ?? null);
  const start = (): void =>
    runInBackground(
      choosePrivacy(initial, settings).then(() =>
        startTranslating({ ...settings, arms: choice.arms }, again),
      ),
    );
  return (
    <SetupForm
      title={t("Models for {languages}", { languages: languagePair(document) })}
      choice={choice}
      onSubmit={start}
      alternative={
        <>
          <button type="button" onClick={() => showDialog({ kind: "training" })}>
            {t("Adapt to this project")}
          </button>
          <button type="button" onClick={() => showDialog({ kind: "models" })}>
            {t("Manage models")}
          </button>
        </>
      }
    >
      <ModelPicker choice={choice} />
      <RemoteServerWarning arms={choice.arms} />
      <SettingFields arms={choice.arms} settings={settings} onChange={setSettings} />
      <label className="check">
        <input type="checkbox" checked={again} onChange={({ target }) => setAgain(target.checked)} />
        {t("Also redo the machine translations that nobody has edited or confirmed")}
      </label>
    </SetupForm>
  );
}
