import { open, save } from "@tauri-apps/plugin-dialog";
import { type JSX, useState } from "react";

import { backend } from "../backend/commands";
import { useQuery } from "../backend/useQuery";
import { t, unusableMessages } from "../messages";
import { Modal } from "../parts/Modal";
import { useAsyncAction } from "../parts/useAsyncAction";
import { LanguageField } from "../setup/LanguageField";
import { showDialog } from "../state/app";
import { useModels } from "../state/models";
import { useTraining } from "../state/training";
import { restart } from "./restart";

/** Never translated, so that the way back can be found in any language. */
const ENGLISH = "English";

const JSON_FILES = [{ name: "JSON", extensions: ["json"] }];

async function returnToEnglish(): Promise<string[]> {
  await backend.removeInterfaceTranslation();
  await restart();
  return [];
}

/** Saves the window's text for translation, and chooses a translation of it. */
export function LanguageDialog(): JSX.Element {
  const { value: chosen, error } = useQuery(backend.interfaceTranslation);
  const [language, setLanguage] = useState("");
  const [saved, setSaved] = useState<string | null>(null);
  const { isBusy, outcome, run } = useAsyncAction();
  // A window that is loaded again would lose sight of these jobs, which go on.
  const isTraining = useTraining(({ progress }) => progress !== undefined);
  const mustWait = useModels(({ job }) => job !== null) || isTraining;

  const saveMessages = async (): Promise<string[]> => {
    const title = t("Save the English text");
    const path = await save({ title, defaultPath: "tarjuman-messages.json", filters: JSON_FILES });
    if (path === null) return [];
    await backend.saveMessages(path);
    setSaved(path);
    return [t("Saved to {path}", { path })];
  };
  const choose = async (): Promise<string[]> => {
    const { tag } = await backend.language(language);
    const path = await open({ title: t("Choose the translated text"), filters: JSON_FILES });
    if (path === null) return [];
    await backend.setInterfaceTranslation(path, tag);
    await restart();
    return [];
  };

  return (
    <Modal title={t("Language of the window")}>
      <div className="body resources">
        <section>
          <h3>{t("Translate the window")}</h3>
          <p className="hint">
            {t(
              "The window’s text is one JSON file. Save it, translate it here like any other file, and export it.",
            )}
          </p>
          <div className="inline">
            <button disabled={isBusy} onClick={() => run(saveMessages)}>
              {t("Save the English text")}
            </button>
            {saved !== null && (
              <button onClick={() => showDialog({ kind: "file", paths: [saved], from: "en" })}>
                {t("Translate it now")}
              </button>
            )}
          </div>
        </section>
        <section>
          <h3>{t("Use a translation")}</h3>
          <div className="columns ends">
            <LanguageField name="interface" label={t("Its language")} tag={language} onChange={setLanguage} />
            <button disabled={language === "" || isBusy || mustWait} onClick={() => run(choose)}>
              {t("Choose the translated file")}
            </button>
          </div>
          <UnusableMessages />
        </section>
        {outcome}
      </div>
      <footer>
        <span className="hint">
          {mustWait
            ? t("The language can be changed once the training or the download has ended.")
            : t("Your work is saved, and the window opens again in the new language.")}
        </span>
        {(Boolean(chosen) || error !== undefined) && (
          <button
            className="primary"
            lang="en"
            disabled={isBusy || mustWait}
            onClick={() => run(returnToEnglish)}
          >
            {ENGLISH}
          </button>
        )}
      </footer>
    </Modal>
  );
}

function UnusableMessages(): JSX.Element | null {
  const [messages] = useState(unusableMessages);
  if (messages.length === 0) return null;
  return (
    <details className="unusable">
      <summary>
        {t(
          "{n, plural, one {# message stays in English, as its translation changed a part in braces} other {# messages stay in English, as their translations changed a part in braces}}",
          { n: messages.length },
        )}
      </summary>
      {messages.map((message) => (
        <p key={message} className="hint" lang="en" dir="ltr">
          {message}
        </p>
      ))}
    </details>
  );
}
