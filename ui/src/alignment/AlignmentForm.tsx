import { open } from "@tauri-apps/plugin-dialog";
import { type JSX, useEffect, useState } from "react";

import { backend } from "../backend/commands";
import type { FileToAlign } from "../backend/types";
import { t } from "../messages";
import { useJob } from "../parts/useJob";
import { fileName } from "../parts/wording";
import { EncodingField } from "../setup/EncodingField";
import { LanguageField } from "../setup/LanguageField";
import { useStartup } from "../state/app";
import { runInBackground } from "../state/notices";
import { useWorkspace } from "../state/workspace";
import { startReview } from "./state";

/** Asks for the two files, and aligns them. */
export function AlignmentForm(): JSX.Element {
  const { preferences } = useStartup();
  const document = useWorkspace((workspace) => workspace.opened?.document);
  const [source, setSource] = useState(noFile(document?.from.tag ?? preferences.from));
  const [target, setTarget] = useState(noFile(document?.to.tag ?? preferences.to));
  const [byLines, setByLines] = useState(false);
  const { isBusy, status, run } = useJob("align");
  // Once the form is gone, nothing would show the job or stop it.
  useEffect(() => () => runInBackground(backend.cancel("align")), []);
  const align = (): void =>
    run(async (listen) => {
      const from = await backend.language(source.language);
      const to = await backend.language(target.language);
      const warnings: string[] = [];
      const alignment = await backend.alignDocuments(source, target, byLines, (event) => {
        if (event.kind === "warning") warnings.push(event.message);
        listen(event);
      });
      startReview({ alignment, from, to, warnings });
    });
  const isComplete = [source, target].every(({ path, language }) => path !== "" && language !== "");
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        align();
      }}
    >
      <div className="body">
        <p className="hint">
          {t(
            "The sentences of both files are paired by their meaning. You can correct the pairs before they go into a memory. The files need not have the same format.",
          )}
        </p>
        <div className="columns">
          <FileChoice
            title={t("Choose the document")}
            name="From"
            label={t("From")}
            file={source}
            onChange={setSource}
          />
          <FileChoice
            title={t("Choose its translation")}
            name="Into"
            label={t("Into")}
            file={target}
            onChange={setTarget}
          />
        </div>
        <label className="check">
          <input type="checkbox" checked={byLines} onChange={({ target }) => setByLines(target.checked)} />
          {t("These are text files with one sentence on each line")}
        </label>
        {status}
      </div>
      <footer>
        <span className="hint">{t("Neither file is changed.")}</span>
        <button className="primary" disabled={isBusy || !isComplete}>
          {t("Align")}
        </button>
      </footer>
    </form>
  );
}

function noFile(language: string | null): FileToAlign {
  return { path: "", language: language ?? "", encoding: null };
}

interface FileChoiceProps {
  title: string;
  name: string;
  label: string;
  file: FileToAlign;
  onChange: (file: FileToAlign) => void;
}

function FileChoice({ title, name, label, file, onChange }: FileChoiceProps): JSX.Element {
  const choose = async (): Promise<void> => {
    const path = await open({ title });
    if (path !== null) onChange({ ...file, path, encoding: null });
  };
  return (
    <div className="file-to-align">
      <LanguageField
        name={name}
        label={label}
        tag={file.language}
        onChange={(language) => onChange({ ...file, language })}
      />
      <button type="button" onClick={() => runInBackground(choose())}>
        {title}…
      </button>
      <bdi title={file.path}>{fileName(file.path)}</bdi>
      {file.path !== "" && (
        <EncodingField
          key={file.path}
          path={file.path}
          encoding={file.encoding ?? undefined}
          onChange={(encoding) => onChange({ ...file, encoding })}
        />
      )}
    </div>
  );
}
