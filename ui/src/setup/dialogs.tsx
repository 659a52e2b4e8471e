// Choosing languages and models: for a new file, and for the open document.

import { type JSX, type ReactNode, useState } from "react";

import type { DocumentInfo, Settings } from "../backend/types";
import { Modal } from "../parts/Modal";
import { Problem } from "../parts/Problem";
import { count, fileName, size } from "../parts/wording";
import { showDialog, useStartup } from "../state/app";
import { importFile, PLAIN_IMPORT } from "../state/files";
import { startTranslating } from "../state/translating";
import { useWork } from "../state/work";
import { FileFields } from "./FileFields";
import { LanguageField } from "./LanguageField";
import { ModelPicker } from "./ModelPicker";
import { SettingFields } from "./SettingFields";
import { type ModelChoice, useModelChoice } from "./useModelChoice";

export function FileDialog({ paths, isAgain = false }: { paths: string[]; isAgain?: boolean }): JSX.Element {
  const { preferences, defaults } = useStartup();
  const { opened, settings: last } = useWork.getState();
  const [source, setSource] = useState({
    ...PLAIN_IMPORT,
    paths,
    from: opened?.document.from.tag ?? preferences.from ?? "en",
    to: opened?.document.to.tag ?? preferences.to ?? "",
    lines: isAgain && opened?.document.format === "lines",
    domain: opened?.document.domain ?? "",
    joins_project: opened !== null,
  });
  const [settings, setSettings] = useState(last ?? defaults);
  const [opening, setOpening] = useState<{ error?: string } | null>(null);
  const choice = useModelChoice(source.from, source.to, settings.arms);
  const isBusy = opening !== null && opening.error === undefined;
  const open = (chosen: Settings | null): void => {
    setOpening({});
    importFile(source, chosen).catch((error: unknown) => setOpening({ error: String(error) }));
  };
  return (
    <SetupForm
      title={`Translate ${paths.length > 3 ? count(paths.length, "file") : paths.map(fileName).join(", ")}`}
      choice={choice}
      isBusy={isBusy}
      onSubmit={() => open({ ...settings, arms: choice.arms })}
      alternative={
        <button type="button" disabled={!choice.models || isBusy} onClick={() => open(null)}>
          Open without models
        </button>
      }
    >
      <div className="columns">
        <LanguageField label="From" tag={source.from} onChange={(from) => setSource({ ...source, from })} />
        <LanguageField label="Into" tag={source.to} onChange={(to) => setSource({ ...source, to })} />
      </div>
      <FileFields source={source} onChange={setSource} />
      <ModelPicker choice={choice} />
      <SettingFields settings={settings} onChange={setSettings}>
        <label>
          Domain
          <input
            placeholder="general"
            value={source.domain}
            onChange={({ target }) => setSource({ ...source, domain: target.value })}
          />
        </label>
        <label className="check">
          <input
            type="checkbox"
            checked={source.lines}
            onChange={({ target }) => setSource({ ...source, lines: target.checked })}
          />
          Each line is one segment
        </label>
      </SettingFields>
      {opening?.error !== undefined && <Problem message={opening.error} />}
    </SetupForm>
  );
}

export function SettingsDialog({ document }: { document: DocumentInfo }): JSX.Element {
  const { defaults } = useStartup();
  const { settings: last, outline } = useWork.getState();
  const [settings, setSettings] = useState(last ?? defaults);
  const [again, setAgain] = useState(!outline.includes("u"));
  const choice = useModelChoice(document.from.tag, document.to.tag, settings.arms);
  const start = (): void => startTranslating({ ...settings, arms: choice.arms }, again);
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

interface FormProps {
  title: string;
  choice: ModelChoice;
  isBusy?: boolean;
  onSubmit: () => void;
  alternative?: ReactNode;
  children: ReactNode;
}

function SetupForm({
  title,
  choice,
  isBusy = false,
  onSubmit,
  alternative,
  children,
}: FormProps): JSX.Element {
  const megabytes = choice.downloadMegabytes;
  return (
    <Modal title={title}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit();
        }}
      >
        <div className="body">{children}</div>
        <footer>
          <span className="hint">
            {megabytes > 0 && `${size(megabytes)} to download once, with the model that scores quality`}
          </span>
          {alternative}
          <button className="primary" disabled={!choice.models || choice.arms.length === 0 || isBusy}>
            {megabytes > 0 ? "Download and translate" : "Translate"}
          </button>
        </footer>
      </form>
    </Modal>
  );
}
