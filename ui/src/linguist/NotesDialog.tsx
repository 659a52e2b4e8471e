import { open } from "@tauri-apps/plugin-dialog";
import { type JSX, useCallback, useEffect, useState } from "react";

import { backend } from "../backend/commands";
import { pairOf } from "../backend/pair";
import type { CultureTraining, DocumentInfo } from "../backend/types";
import { useQuery } from "../backend/useQuery";
import { t } from "../messages";
import { Modal } from "../parts/Modal";
import { useAsyncAction } from "../parts/useAsyncAction";
import { useJob } from "../parts/useJob";
import { ResourceFiles } from "../resources/ResourceFiles";
import { showDialog } from "../state/app";
import { runInBackground } from "../state/notices";
import { changeResources, showOccurrences, writeNote } from "../state/resources";
import { useWorkspace } from "../state/workspace";
import { HitList } from "./HitList";
import { showHitList, useHitList } from "./notesPage";
import { NoteText } from "./NoteText";

export function NotesDialog({ document }: { document: DocumentInfo }): JSX.Element {
  const showsHits = useHitList(({ isOpen }) => isOpen);
  useEffect(() => () => useHitList.setState({ isOpen: false }), []);
  if (showsHits) return <HitList document={document} />;
  return (
    <Modal
      title={t("Cultural notes for {from} → {to}", { from: document.from.name, to: document.to.name })}
      isWide
    >
      <div className="body resources">
        <ResourceFiles resource="notes" document={document}>
          <NoteList document={document} />
        </ResourceFiles>
        <Training document={document} />
      </div>
    </Modal>
  );
}

function NoteList({ document }: { document: DocumentInfo }): JSX.Element {
  const [text, setText] = useState("");
  const noteChanges = useWorkspace((workspace) => workspace.noteChanges);
  const { value: notes } = useQuery(
    useCallback(() => backend.notes(pairOf(document), text), [document, text]),
    noteChanges,
  );
  const { isBusy, outcome, run } = useAsyncAction();
  const addStarter = async (): Promise<string[]> => [
    t("Added {n, plural, one {# note} other {# notes}}, model-written and unreviewed", {
      n: await changeResources(backend.addStarterNotes),
    }),
  ];
  return (
    <>
      <div className="inline">
        <input
          aria-label={t("Search the notes")}
          placeholder={t("Search the notes")}
          dir="auto"
          data-first
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <button onClick={() => writeNote(text, "", true)}>{t("Add a note")}</button>
        <button disabled={isBusy} onClick={() => run(addStarter)}>
          {t("Add the starter set")}
        </button>
        <button onClick={showHitList}>{t("All hits")}</button>
      </div>
      {outcome}
      <div className="options notes">
        {notes?.map((note) => (
          <div key={note.concept} className="option">
            <NoteText note={note} document={document} />
            {note.is_unreviewed && (
              <button
                className="quiet"
                onClick={() =>
                  run(() =>
                    changeResources((pair) =>
                      backend.saveNote(pair, { ...note, is_unreviewed: false }, false),
                    ).then(() => []),
                  )
                }
              >
                {t("Approve")}
              </button>
            )}
            <button className="quiet" onClick={() => showOccurrences(note.concept)}>
              {t("Occurrences")}
            </button>
            <button
              className="quiet"
              onClick={() => showDialog({ kind: "note", note, isNew: false, isFromList: true })}
            >
              {t("Edit")}
            </button>
          </div>
        ))}
      </div>
    </>
  );
}

function Training({ document }: { document: DocumentInfo }): JSX.Element {
  const { value, isBusy, status, run } = useJob<CultureTraining>("train_notes");
  const train = (path: string | null): void =>
    run((listen) => changeResources(() => backend.trainCulture(pairOf(document), path, listen)));
  const withExamples = async (): Promise<void> => {
    const path = await open({ title: t("Choose examples") });
    if (path !== null) train(path);
  };
  return (
    <section aria-label={t("Retrieval")}>
      <h3>{t("Retrieval")}</h3>
      <div className="inline">
        <button disabled={isBusy} onClick={() => train(null)}>
          {t("Train on my verdicts")}
        </button>
        <button disabled={isBusy} onClick={() => runInBackground(withExamples())}>
          {t("Train with examples too")}
        </button>
        <span className="hint">{t("Examples are a table with the columns source and concept.")}</span>
      </div>
      {status}
      {value && !isBusy && (
        <p className="hint" role="status">
          {value.is_in_use
            ? t(
                "On {heldOut} of {n, plural, one {# example} other {# examples}} that were held out, the loss fell from {before, number, ::.00} to {after, number, ::.00}. The search now uses it.",
                {
                  heldOut: value.held_out,
                  n: value.examples,
                  before: value.loss_before,
                  after: value.loss_after,
                },
              )
            : t(
                "On {heldOut} of {n, plural, one {# example} other {# examples}} that were held out, it did no better. The search stays as it was.",
                { heldOut: value.held_out, n: value.examples },
              )}
        </p>
      )}
    </section>
  );
}
