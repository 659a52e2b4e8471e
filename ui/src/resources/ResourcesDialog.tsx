import { open } from "@tauri-apps/plugin-dialog";
import { Trash2 } from "lucide-react";
import { type JSX, useCallback, useState } from "react";

import { backend } from "../backend/commands";
import { pairOf } from "../backend/pair";
import type { DocumentInfo, LanguageInfo, Term } from "../backend/types";
import { useQuery } from "../backend/useQuery";
import { Libraries } from "../clients/Libraries";
import { t } from "../messages";
import { Confirmation } from "../parts/Confirmation";
import { IconButton } from "../parts/IconButton";
import { Modal } from "../parts/Modal";
import { useAsyncAction } from "../parts/useAsyncAction";
import { activity, arrow, languageName, languagePair, listOf } from "../parts/wording";
import { showDialog, useStartup } from "../state/app";
import { runInBackground } from "../state/notices";
import { changeResources } from "../state/resources";
import { useWorkspace } from "../state/workspace";
import { ResourceFiles } from "./ResourceFiles";

const WARM_UP_SENTENCES = 100;

export function ResourcesDialog({ document }: { document: DocumentInfo }): JSX.Element {
  return (
    <Modal title={t("Memory and terms for {languages}", { languages: languagePair(document) })}>
      <div className="body resources">
        <Libraries />
        <ResourceFiles resource="memory" document={document}>
          <div className="inline">
            <button title="Ctrl+Shift+M" onClick={() => showDialog({ kind: "entries", resource: "memory" })}>
              {t("Browse and edit the memory")}
            </button>
            <button onClick={() => showDialog({ kind: "alignment" })}>{t("Align an old translation")}</button>
          </div>
          <WarmUp document={document} />
        </ResourceFiles>
        <ResourceFiles resource="glossary" document={document}>
          <div className="inline">
            <button onClick={() => showDialog({ kind: "entries", resource: "glossary" })}>
              {t("Browse and edit the terms")}
            </button>
            <button onClick={() => showDialog({ kind: "term-suggestions" })}>{t("Suggest terms")}</button>
          </div>
          <TermList document={document} />
        </ResourceFiles>
        <Dictionary language={document.to} />
      </div>
    </Modal>
  );
}

function WarmUp({ document }: { document: DocumentInfo }): JSX.Element {
  const { defaults } = useStartup();
  const settings = useWorkspace((workspace) => workspace.settings);
  const { isBusy, outcome, run } = useAsyncAction();
  const [progress, setProgress] = useState("");
  const warmUp = async (): Promise<string[]> => {
    const summary = await backend.warmUp(document.id, WARM_UP_SENTENCES, settings ?? defaults, (event) =>
      setProgress(activity(event).text),
    );
    return [
      t("Learned from {translated, plural, one {# sentence} other {# sentences}}", {
        translated: summary.translated,
      }),
    ];
  };
  return (
    <>
      <div className="inline">
        {isBusy ? (
          <button onClick={() => runInBackground(backend.cancel("warm_up"))}>{t("Stop")}</button>
        ) : (
          <button disabled={!settings} onClick={() => run(warmUp)}>
            {t("Learn which model to trust")}
          </button>
        )}
        <span className="hint">
          {isBusy
            ? progress
            : t("Runs this file's models on {n} of the memory's sentences, to learn which to trust.", {
                n: WARM_UP_SENTENCES,
              })}
        </span>
      </div>
      {!isBusy && outcome}
    </>
  );
}

function TermList({ document }: { document: DocumentInfo }): JSX.Element {
  const [text, setText] = useState("");
  const changes = useWorkspace((workspace) => workspace.changes);
  const resourceChanges = useWorkspace((workspace) => workspace.noteChanges);
  const { value: terms } = useQuery(
    useCallback(() => backend.searchTerms(pairOf(document), text), [document, text]),
    `${changes} ${resourceChanges}`,
  );
  const { outcome, run } = useAsyncAction();
  const [shared, setShared] = useState<{ term: Term; libraries: string[] } | null>(null);
  const remove = async (term: Term): Promise<string[]> => {
    setShared(null);
    await changeResources((pair) => backend.removeTerm(pair, term));
    return [];
  };
  const askOrRemove = async (term: Term): Promise<string[]> => {
    const libraries = (await backend.termSharing(pairOf(document), term)).map(({ library }) => library);
    if (libraries.length === 0) return remove(term);
    setShared({ term, libraries });
    return [];
  };
  return (
    <>
      <div className="inline">
        <input
          aria-label={t("Search the terms")}
          placeholder={t("Search the terms")}
          dir="auto"
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <button title="Ctrl+Shift+T" onClick={() => showDialog({ kind: "term", source: text, target: "" })}>
          {t("Add a term")}
        </button>
      </div>
      <div className="options">
        {terms?.map((term) => (
          <p key={`${term.source}\n${term.target}`} className="option">
            <span className="about">
              <bdi>{term.source}</bdi> {arrow()}{" "}
              <bdi className={term.is_forbidden ? "forbidden" : undefined}>{term.target}</bdi>
              {term.is_forbidden && ` ${t("(forbidden)")}`}
            </span>
            <IconButton
              icon={Trash2}
              label={t("Delete {term}", { term: term.target })}
              onClick={() => run(() => askOrRemove(term))}
            />
          </p>
        ))}
      </div>
      {shared && (
        <Confirmation
          text={t("“{term}” is in {libraries}, which other projects use.", {
            term: shared.term.target,
            libraries: listOf(shared.libraries),
          })}
        >
          <button onClick={() => setShared(null)}>{t("Keep it")}</button>
          <button onClick={() => run(() => remove(shared.term))}>{t("Delete it for all")}</button>
        </Confirmation>
      )}
      {outcome}
    </>
  );
}

function Dictionary({ language }: { language: LanguageInfo }): JSX.Element {
  const { isBusy, outcome, run } = useAsyncAction();
  const { value: path } = useQuery(
    useCallback(() => backend.dictionary(language.tag), [language]),
    isBusy,
  );
  const add = async (): Promise<string[]> => {
    const chosen = await open({
      title: t("Choose a dictionary"),
      filters: [{ name: "Hunspell", extensions: ["dic", "aff"] }],
    });
    if (chosen !== null) await backend.addDictionary(language.tag, chosen);
    return [];
  };
  return (
    <section aria-label={t("Spelling")}>
      <h3>{t("Spelling")}</h3>
      <div className="inline">
        <button disabled={isBusy} onClick={() => run(add)}>
          {t("Add a Hunspell dictionary")}
        </button>
        <span className="hint">
          {path ?? t("This computer has none for {language}.", { language: languageName(language) })}
        </span>
      </div>
      {outcome}
    </section>
  );
}
