import { open } from "@tauri-apps/plugin-dialog";
import { Trash2 } from "lucide-react";
import { type JSX, useCallback, useState } from "react";

import { backend, pairOf } from "../backend/commands";
import type { DocumentInfo, LanguageInfo } from "../backend/types";
import { useAnswer } from "../backend/useAnswer";
import { IconButton } from "../parts/IconButton";
import { Modal } from "../parts/Modal";
import { activity, count } from "../parts/wording";
import { showDialog, useStartup } from "../state/app";
import { attempt } from "../state/notices";
import { changeResources } from "../state/resources";
import { useWork } from "../state/work";
import { Shelf } from "./Shelf";
import { useErrand } from "./useErrand";

const WARM_UP_SENTENCES = 100;

export function ResourcesDialog({ document }: { document: DocumentInfo }): JSX.Element {
  return (
    <Modal title={`Memory and terms for ${document.from.name} → ${document.to.name}`}>
      <div className="body resources">
        <Shelf resource="memory" document={document}>
          <WarmUp document={document} />
        </Shelf>
        <Shelf resource="glossary" document={document}>
          <TermList document={document} />
        </Shelf>
        <Library />
        <Dictionary language={document.to} />
      </div>
    </Modal>
  );
}

function WarmUp({ document }: { document: DocumentInfo }): JSX.Element {
  const { defaults } = useStartup();
  const settings = useWork((work) => work.settings);
  const { isBusy, outcome, run } = useErrand();
  const [progress, setProgress] = useState("");
  const warmUp = async (): Promise<string[]> => {
    const summary = await backend.warmUp(document.id, WARM_UP_SENTENCES, settings ?? defaults, (event) =>
      setProgress(activity(event).text),
    );
    return [`Learned from ${count(summary.translated, "sentence")}`];
  };
  return (
    <>
      <div className="inline">
        {isBusy ? (
          <button onClick={() => attempt(backend.cancel("train"))}>Stop</button>
        ) : (
          <button disabled={!settings} onClick={() => run(warmUp)}>
            Warm up the policy
          </button>
        )}
        <span className="hint">
          {isBusy
            ? progress
            : `Runs this file's models on ${WARM_UP_SENTENCES} of the memory's sentences, to learn which to trust.`}
        </span>
      </div>
      {!isBusy && outcome}
    </>
  );
}

function TermList({ document }: { document: DocumentInfo }): JSX.Element {
  const [text, setText] = useState("");
  const changes = useWork((work) => work.changes);
  const { value: terms } = useAnswer(
    useCallback(() => backend.searchTerms(pairOf(document), text), [document, text]),
    changes,
  );
  return (
    <>
      <div className="inline">
        <input
          aria-label="Search the terms"
          placeholder="Search the terms"
          dir="auto"
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <button title="Ctrl+Shift+T" onClick={() => showDialog({ kind: "term", source: text, target: "" })}>
          Add a term
        </button>
      </div>
      <div className="options">
        {terms?.map((term) => (
          <p key={`${term.source}\n${term.target}`} className="option">
            <span className="about">
              <bdi>{term.source}</bdi> →{" "}
              <bdi className={term.is_forbidden ? "forbidden" : undefined}>{term.target}</bdi>
              {term.is_forbidden && " (forbidden)"}
            </span>
            <IconButton
              icon={Trash2}
              label={`Delete ${term.target}`}
              onClick={() => attempt(changeResources((pair) => backend.removeTerm(pair, term)))}
            />
          </p>
        ))}
      </div>
    </>
  );
}

function Library(): JSX.Element {
  const { isBusy, outcome, run } = useErrand();
  const { value: library } = useAnswer(backend.library, isBusy);
  const change = (how: () => Promise<void>): void => run(() => changeResources(how).then(() => []));
  const choose = async (): Promise<void> => {
    const path = await open({ title: "Choose a library" });
    if (path !== null) await backend.attachLibrary(path);
  };
  return (
    <section aria-label="Library">
      <h3>Library</h3>
      <p className="hint">
        {library
          ? `${library.path}${library.is_attached ? "" : " cannot be opened"}. `
          : "This project uses none. "}
        A library carries your memory, your terms and what the policy has learned over to the next job.
      </p>
      <div className="inline">
        <button
          disabled={isBusy}
          onClick={() =>
            change(library?.is_attached ? backend.detachLibrary : () => backend.attachLibrary(null))
          }
        >
          {library?.is_attached ? "Use no library" : "Use my library"}
        </button>
        <button disabled={isBusy} onClick={() => change(choose)}>
          Choose another
        </button>
      </div>
      {outcome}
    </section>
  );
}

function Dictionary({ language }: { language: LanguageInfo }): JSX.Element {
  const { isBusy, outcome, run } = useErrand();
  const { value: path } = useAnswer(
    useCallback(() => backend.dictionary(language.tag), [language]),
    isBusy,
  );
  const add = async (): Promise<string[]> => {
    const chosen = await open({
      title: "Choose a dictionary",
      filters: [{ name: "Hunspell", extensions: ["dic", "aff"] }],
    });
    if (chosen !== null) await backend.addDictionary(language.tag, chosen);
    return [];
  };
  return (
    <section aria-label="Spelling">
      <h3>Spelling</h3>
      <div className="inline">
        <button disabled={isBusy} onClick={() => run(add)}>
          Add a Hunspell dictionary
        </button>
        <span className="hint">{path ?? `This computer has none for ${language.name}.`}</span>
      </div>
      {outcome}
    </section>
  );
}
