// Browsing, changing and deleting the entries of the memory or of the glossary.

import { Pencil, Trash2 } from "lucide-react";
import { type JSX, useCallback, useState } from "react";

import { backend } from "../backend/commands";
import { pairOf } from "../backend/pair";
import type { DocumentInfo, EntryRevision, LocatedEntry } from "../backend/types";
import { useQuery } from "../backend/useQuery";
import { interfaceLanguage, t } from "../messages";
import { Confirmation } from "../parts/Confirmation";
import { IconButton } from "../parts/IconButton";
import { Modal } from "../parts/Modal";
import { Problem } from "../parts/Problem";
import { SegmentText } from "../parts/SegmentText";
import { useAsyncAction } from "../parts/useAsyncAction";
import { changeResources } from "../state/resources";
import { useWorkspace } from "../state/workspace";

const PAGE = 50;

interface Props {
  resource: "memory" | "glossary";
  document: DocumentInfo;
}

export function EntriesDialog({ resource, document }: Props): JSX.Element {
  const [text, setText] = useState("");
  const [limit, setLimit] = useState(PAGE);
  const changes = useWorkspace((workspace) => workspace.noteChanges);
  const load = useCallback(
    () => backend.listEntries(resource, pairOf(document), text, limit),
    [resource, document, text, limit],
  );
  const { value: entries, error } = useQuery(load, changes);
  const pair = { from: document.from.name, to: document.to.name };
  return (
    <Modal
      title={
        resource === "memory" ? t("Memory for {from} into {to}", pair) : t("Terms for {from} into {to}", pair)
      }
      isWide
    >
      <div className="body resource-entries">
        <input
          data-first
          aria-label={t("Search")}
          placeholder={t("Words in either language, or the whole name of a file or an author")}
          dir="auto"
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        {error !== undefined && <Problem message={error} />}
        {entries?.length === 0 && <p className="hint">{t("There is no such entry.")}</p>}
        {entries?.map((entry) => (
          <EntryRow
            key={`${entry.source}\n${entry.target}`}
            entry={entry}
            resource={resource}
            document={document}
          />
        ))}
        {entries?.length === limit && (
          <button onClick={() => setLimit(limit + 4 * PAGE)}>{t("Show more")}</button>
        )}
      </div>
      <footer>
        <span className="hint">
          {t(
            "A change holds in the client’s library too. It never changes what you have written in a document.",
          )}
        </span>
      </footer>
    </Modal>
  );
}

function EntryRow({ entry, resource, document }: Props & { entry: LocatedEntry }): JSX.Element {
  const [mode, setMode] = useState<"show" | "edit" | "delete">("show");
  const { outcome, run } = useAsyncAction();
  const { source, target, note, is_forbidden, origin, author, changed_at, library, is_editable } = entry;
  const change = (write: Parameters<typeof changeResources>[0]): void =>
    run(async () => {
      await changeResources(write);
      setMode("show");
      return [];
    });
  const remove = (): void =>
    change((pair) =>
      resource === "memory"
        ? backend.deleteUnit(pair, source, target)
        : backend.removeTerm(pair, { source, target, note, is_forbidden }),
    );
  const date =
    changed_at && new Date(changed_at).toLocaleDateString(interfaceLanguage(), { dateStyle: "medium" });
  return (
    <article className="resource-entry">
      {mode === "edit" ? (
        <EntryForm
          entry={entry}
          resource={resource}
          document={document}
          onSave={(revision) =>
            change((pair) => backend.reviseEntry(resource, pair, source, target, revision))
          }
          onCancel={() => setMode("show")}
        />
      ) : (
        <div className="sides">
          <SegmentText content={{ text: source, tags: [] }} language={document.from} />
          <div>
            <SegmentText content={{ text: target, tags: [] }} language={document.to} />
            {is_forbidden && <span className="forbidden">{t("Forbidden")} </span>}
            <bdi className="hint">{note}</bdi>
          </div>
          <div className="provenance hint">
            <bdi>{origin}</bdi>
            {library !== null && <bdi>{t("in {library}", { library })}</bdi>}
            <bdi>{[author, date].filter((part) => part !== "").join(", ")}</bdi>
          </div>
          {is_editable ? (
            <div className="inline">
              <IconButton icon={Pencil} label={t("Edit")} onClick={() => setMode("edit")} />
              <IconButton icon={Trash2} label={t("Delete")} onClick={() => setMode("delete")} />
            </div>
          ) : (
            <span className="hint">{t("Read-only")}</span>
          )}
        </div>
      )}
      {mode === "delete" && (
        <Confirmation text={t("This deletes the entry here and in the libraries that other projects use.")}>
          <button onClick={() => setMode("show")}>{t("Keep it")}</button>
          <button onClick={remove}>{t("Delete it")}</button>
        </Confirmation>
      )}
      {outcome}
    </article>
  );
}

interface FormProps extends Props {
  entry: LocatedEntry;
  onSave: (revision: EntryRevision) => void;
  onCancel: () => void;
}

function EntryForm({ entry, resource, document, onSave, onCancel }: FormProps): JSX.Element {
  const { source, tagged: target, note, is_forbidden } = entry;
  const [revision, setRevision] = useState({ source, target, note, is_forbidden });
  const side = (name: "source" | "target", { tag, direction }: DocumentInfo["from"]): JSX.Element => (
    <textarea
      className="text"
      aria-label={name === "source" ? t("Source") : t("Translation")}
      autoFocus={name === "target"}
      lang={tag}
      dir={direction}
      rows={resource === "memory" ? 3 : 1}
      value={revision[name]}
      onChange={(event) => setRevision({ ...revision, [name]: event.target.value })}
    />
  );
  return (
    <div className="sides">
      {side("source", document.from)}
      {side("target", document.to)}
      <div>
        {resource === "glossary" && (
          <>
            <input
              aria-label={t("Note")}
              placeholder={t("Note")}
              dir="auto"
              value={revision.note}
              onChange={(event) => setRevision({ ...revision, note: event.target.value })}
            />
            <label className="check">
              <input
                type="checkbox"
                checked={revision.is_forbidden}
                onChange={(event) => setRevision({ ...revision, is_forbidden: event.target.checked })}
              />
              {t("Forbidden")}
            </label>
          </>
        )}
      </div>
      <div className="inline">
        <button className="primary" onClick={() => onSave(revision)}>
          {t("Save")}
        </button>
        <button onClick={onCancel}>{t("Cancel")}</button>
      </div>
    </div>
  );
}
