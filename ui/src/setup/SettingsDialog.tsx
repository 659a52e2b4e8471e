// Choosing the models for the open document.

import { type JSX, useState } from "react";

import type { DocumentInfo } from "../backend/types";
import { showDialog, useStartup } from "../state/app";
import { attempt } from "../state/notices";
import { choosePrivacy, startTranslating } from "../state/translating";
import { useWork } from "../state/work";
import { ModelPicker } from "./ModelPicker";
import { SettingFields } from "./SettingFields";
import { SetupForm } from "./SetupForm";
import { useModelChoice } from "./useModelChoice";

export function SettingsDialog({ document }: { document: DocumentInfo }): JSX.Element {
  const { defaults } = useStartup();
  const { settings: last, startingSettings, outline, opened } = useWork.getState();
  const [usual] = useState(last ?? startingSettings ?? defaults);
  const [settings, setSettings] = useState(usual);
  const [again, setAgain] = useState(!outline.includes("u"));
  const choice = useModelChoice(document.from.tag, document.to.tag, usual.arms, opened?.client ?? null);
  const start = (): void =>
    attempt(
      choosePrivacy(usual, settings).then(() => startTranslating({ ...settings, arms: choice.arms }, again)),
    );
  return (
    <SetupForm
      title={`Models for ${document.from.name} → ${document.to.name}`}
      choice={choice}
      onSubmit={start}
      alternative={
        <>
          <button type="button" onClick={() => showDialog({ kind: "training" })}>
            Adapt to this project
          </button>
          <button type="button" onClick={() => showDialog({ kind: "models" })}>
            Manage models
          </button>
        </>
      }
    >
      <ModelPicker choice={choice} />
      <SettingFields settings={settings} onChange={setSettings} />
      <label className="check">
        <input type="checkbox" checked={again} onChange={({ target }) => setAgain(target.checked)} />
        Also redo the machine translations that nobody has edited or confirmed
      </label>
    </SetupForm>
  );
}
