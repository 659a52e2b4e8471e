import { type JSX, useState } from "react";

import { backend } from "../backend/commands";
import type { CulturalNote, DocumentInfo, Strategy } from "../backend/types";
import { t } from "../messages";
import { Modal } from "../parts/Modal";
import { PrivateField } from "../parts/PrivateField";
import { useAsyncAction } from "../parts/useAsyncAction";
import { showDialog } from "../state/app";
import { changeResources } from "../state/resources";
import { STRATEGIES } from "./wording";

interface Props {
  document: DocumentInfo;
  note: CulturalNote;
  isNew: boolean;
  isFromList: boolean;
}

export function NoteDialog({ document, note: old, isNew, isFromList }: Props): JSX.Element {
  const [note, setNote] = useState(old);
  const [isPrivate, setIsPrivate] = useState(false);
  const [isLeaving, setIsLeaving] = useState(false);
  const { isBusy, outcome, run } = useAsyncAction();
  const finish = (change: Parameters<typeof changeResources>[0]): void =>
    run(async () => {
      await changeResources(change);
      showDialog(isFromList ? { kind: "notes" } : null);
      return [];
    });
  const save = (): void =>
    finish(async (pair) => {
      const isRenamed = note.concept.trim() !== old.concept;
      const isTaken =
        (isNew || isRenamed) &&
        (await backend.notes(pair, note.concept)).some(({ concept }) => concept === note.concept.trim());
      if (isTaken)
        throw new Error(t("There is a note on this concept already. Edit that one, under Cultural notes."));
      await backend.saveNote(pair, { ...note, is_unreviewed: false }, isPrivate);
      if (!isNew && isRenamed) await backend.removeNote(pair, old.concept);
    });
  const field = (
    name: "concept" | "knowledge" | "rendering" | "paraphrase" | "origin",
    label: string,
  ): JSX.Element => (
    <label>
      {label}
      <input
        name={name}
        data-first={name === (old.concept ? "knowledge" : "concept") || undefined}
        dir="auto"
        value={note[name]}
        onChange={({ target }) => setNote({ ...note, [name]: target.value })}
      />
    </label>
  );
  return (
    <Modal title={isNew ? t("Add a cultural note") : t("Edit the note")}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          save();
        }}
      >
        <div className="body">
          {field(
            "concept",
            t("Idiom, honorific or concept, in {language}", { language: document.from.name }),
          )}
          {field("knowledge", t("What a translator should know"))}
          <label>
            {t("Strategy")}
            <select
              name="strategy"
              value={note.strategy}
              onChange={({ target }) => setNote({ ...note, strategy: target.value as Strategy })}
            >
              {Object.entries(STRATEGIES).map(([strategy, { name }]) => (
                <option key={strategy} value={strategy}>
                  {name}
                </option>
              ))}
            </select>
            <span className="hint">{STRATEGIES[note.strategy].about}</span>
          </label>
          <div className="columns">
            {field("rendering", t("Rendering in {language} (optional)", { language: document.to.name }))}
            {field(
              "paraphrase",
              t("Plain {language} paraphrase (optional)", { language: document.from.name }),
            )}
          </div>
          {field("origin", t("Origin (optional)"))}
          <PrivateField isPrivate={isPrivate} onChange={setIsPrivate} />
          {outcome}
        </div>
        <footer>
          <span className="hint">{t("Give the dictionary form. Inflected forms are found too.")}</span>
          {!isNew && (
            <button
              type="button"
              onBlur={() => setIsLeaving(false)}
              onClick={() =>
                isLeaving ? finish((pair) => backend.removeNote(pair, old.concept)) : setIsLeaving(true)
              }
            >
              {isLeaving ? t("Delete here and in the library") : t("Delete")}
            </button>
          )}
          <button className="primary" disabled={isBusy}>
            {old.is_unreviewed ? t("Save and approve") : t("Save")}
          </button>
        </footer>
      </form>
    </Modal>
  );
}
