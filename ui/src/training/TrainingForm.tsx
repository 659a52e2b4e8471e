import { open } from "@tauri-apps/plugin-dialog";
import { type JSX, useState } from "react";

import type { Corpus, DocumentInfo, ModePreset, TrainingKind } from "../backend/types";
import { t } from "../messages";
import { isOfferedTo, useModelList } from "../models/useModelList";
import { Problem } from "../parts/Problem";
import { fileName } from "../parts/wording";
import { useStartup } from "../state/app";
import { runInBackground } from "../state/notices";
import { train, useIsOwnTraining, useTraining } from "../state/training";
import { useWorkspace } from "../state/workspace";

const KINDS: Record<TrainingKind, { name: string; about: string }> = {
  adapter: {
    name: t("An adapter"),
    about: t("Makes a model write as you do, or teaches it a language. Start here."),
  },
  fusion: {
    name: t("A fusion model"),
    about: t("Learns to merge candidates, from confirmed segments that have several."),
  },
  mode: {
    name: t("A MoDE translator"),
    about: t("A whole model with experts. It needs very many pairs, and hours."),
  },
};
const PRESETS: Record<ModePreset, string> = {
  tiny: t("Tiny"),
  desktop: t("For a desktop"),
  workstation: t("For a workstation"),
  paper: t("As in its paper"),
};
const DEFAULT_MINUTES = 20;

export function TrainingForm({ document }: { document: DocumentInfo }): JSX.Element {
  const { defaults } = useStartup();
  const settings = useWorkspace((workspace) => workspace.settings) ?? defaults;
  const training = useTraining();
  const { request: last, failure, isStopped }: Partial<typeof training> = useIsOwnTraining() ? training : {};
  const client = useWorkspace((workspace) => workspace.opened?.client ?? null);
  const bases = (useModelList("", "").value ?? []).filter(
    (model) => model.is_trainable && isOfferedTo(model, client),
  );
  const [kind, setKind] = useState(last?.kind ?? "adapter");
  const [chosen, setChosen] = useState(last && (last.base ?? ""));
  const [preset, setPreset] = useState(last?.preset ?? "desktop");
  const [minutes, setMinutes] = useState(last?.minutes ?? DEFAULT_MINUTES);
  const [files, setFiles] = useState<Files>(last?.corpora[0] ?? { files: [], parallel: [] });
  const initial = kind === "mode" ? "" : (bases.find(({ id }) => settings.arms.includes(id))?.id ?? "");
  const base = chosen ?? initial;
  const start = (): void => {
    const corpora = [{ ...files, from: document.from.tag, to: document.to.tag }];
    const unset = {
      output: null,
      epochs: null,
      rate: null,
      batch_tokens: null,
      accumulation: null,
      width: null,
    };
    void train({ ...unset, kind, base: base || null, corpora, minutes, preset, is_dense: false, settings });
  };
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        start();
      }}
    >
      <div className="body">
        <fieldset>
          <legend>{t("What to train")}</legend>
          {Object.entries(KINDS).map(([value, { name, about }]) => (
            <label key={value} className="check">
              <input
                type="radio"
                name="kind"
                value={value}
                checked={value === kind}
                onChange={() => setKind(value as TrainingKind)}
              />
              <span>
                {name} <span className="hint">{about}</span>
              </span>
            </label>
          ))}
        </fieldset>
        <div className="columns">
          <label>
            {t("Model to start from")}
            <select
              name="base"
              required={kind !== "mode"}
              value={base}
              onChange={({ target }) => setChosen(target.value)}
            >
              <option value="">{kind === "mode" ? t("None: random weights") : t("Choose one")}</option>
              {bases.map(({ id, name, is_downloaded }) => (
                <option key={id} value={id}>
                  {name}
                  {!is_downloaded && ` ${t("(to download)")}`}
                </option>
              ))}
            </select>
          </label>
          <label>
            {t("Time limit, in minutes")}
            <input
              type="number"
              name="minutes"
              required
              min={0.1}
              step="any"
              value={Number.isNaN(minutes) ? "" : minutes}
              onChange={({ target }) => setMinutes(target.valueAsNumber)}
            />
          </label>
          {kind === "mode" && (
            <label>
              {t("Size")}
              <select
                name="preset"
                value={preset}
                onChange={({ target }) => setPreset(target.value as ModePreset)}
              >
                {Object.entries(PRESETS).map(([value, name]) => (
                  <option key={value} value={value}>
                    {name}
                  </option>
                ))}
              </select>
            </label>
          )}
        </div>
        <Sources
          files={files}
          onChange={(chosen) => {
            setFiles(chosen);
            useTraining.setState({ failure: undefined });
          }}
        />
        {failure !== undefined && <Problem message={failure} />}
      </div>
      <footer>
        <span className="hint">
          {isStopped
            ? t("Stopped. With the same choices and pairs it goes on from there.")
            : t("You can go on editing meanwhile.")}
        </span>
        <button className="primary">{t("Train")}</button>
      </footer>
    </form>
  );
}

type Files = Pick<Corpus, "files" | "parallel">;

function Sources({
  files: { files, parallel },
  onChange,
}: {
  files: Files;
  onChange: (files: Files) => void;
}): JSX.Element {
  const names = [...files, ...parallel.flat()].map(fileName);
  const addBilingual = async (): Promise<void> =>
    onChange({
      parallel,
      files: [...files, ...((await open({ title: t("Files to learn from"), multiple: true })) ?? [])],
    });
  const addParallel = async (): Promise<void> => {
    const source = await open({ title: t("The sources, one a line") });
    const target = source && (await open({ title: t("Their translations") }));
    if (source && target) onChange({ files, parallel: [...parallel, [source, target]] });
  };
  return (
    <fieldset>
      <legend>{t("Learn from")}</legend>
      <p>
        <bdi>{names.join(", ") || t("The confirmed segments and the memory, with the library’s")}</bdi>
      </p>
      <p className="inline">
        <button type="button" onClick={() => runInBackground(addBilingual())}>
          {t("Choose TMX, XLIFF, PO or tables")}
        </button>
        <button type="button" onClick={() => runInBackground(addParallel())}>
          {t("Choose two parallel files")}
        </button>
        {names.length > 0 && (
          <button type="button" onClick={() => onChange({ files: [], parallel: [] })}>
            {t("Clear")}
          </button>
        )}
      </p>
    </fieldset>
  );
}
