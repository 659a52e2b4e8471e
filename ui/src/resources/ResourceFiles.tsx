import { type JSX, type ReactNode, useCallback, useState } from "react";

import { backend } from "../backend/commands";
import { pairOf } from "../backend/pair";
import type { DocumentInfo, Resource } from "../backend/types";
import { useQuery } from "../backend/useQuery";
import { t } from "../messages";
import { Confirmation } from "../parts/Confirmation";
import { PrivateField } from "../parts/PrivateField";
import { useAsyncAction } from "../parts/useAsyncAction";
import { EncodingField } from "../setup/EncodingField";
import {
  changeResources,
  chooseResourceFiles,
  exportResource,
  importResource,
  RESOURCES,
} from "../state/resources";
import { useWorkspace } from "../state/workspace";

interface Props {
  resource: Resource;
  document: DocumentInfo;
  children: ReactNode;
}

/** The files of the memory, of the glossary or of the cultural notes. */
export function ResourceFiles({ resource, document, children }: Props): JSX.Element {
  const { name, importing, exporting, entries, erasing, removed } = RESOURCES[resource];
  // A running job changes the project often, and adds no entry.
  const changes = useWorkspace((workspace) =>
    workspace.job ? workspace.noteChanges : workspace.changes + workspace.noteChanges,
  );
  const { isBusy, outcome, run } = useAsyncAction();
  const load = useCallback(() => backend.holdings(resource, pairOf(document)), [resource, document]);
  const { value: files } = useQuery(load, `${changes} ${isBusy}`);
  const [isPrivate, setIsPrivate] = useState(false);
  const [pendingRemoval, setPendingRemoval] = useState<string | null>(null);
  // The files that wait for the user to choose their encoding, and are asked about one at a time.
  const [waiting, setWaiting] = useState<{ path: string; encoding?: string }[]>([]);
  const [asked, ...later] = waiting;
  const importFiles = async (): Promise<string[]> => {
    const messages = [];
    for (const path of await chooseResourceFiles(resource)) {
      if ((await backend.previewEncodings(path)).length === 0)
        messages.push(...(await importResource(resource, path, isPrivate)));
      else setWaiting((earlier) => [...earlier.filter((file) => file.path !== path), { path }]);
    }
    return messages;
  };
  const importWaiting = async (path: string, encoding: string | undefined): Promise<string[]> => {
    const messages = await importResource(resource, path, isPrivate, encoding);
    setWaiting((earlier) => earlier.filter((file) => file.path !== path));
    return messages;
  };
  const exportFile = async (): Promise<string[]> => {
    const path = await exportResource(resource, pairOf(document));
    return path === null ? [] : [t("Exported to {path}", { path })];
  };
  const remove = async (name: string): Promise<string[]> => {
    setPendingRemoval(null);
    await changeResources((pair) => backend.forget(resource, pair, name));
    return [removed(name)];
  };
  return (
    <section aria-label={name}>
      <h3>{name}</h3>
      {files?.length === 0 && <p className="hint">{t("It is empty for this language pair.")}</p>}
      {files?.map((file) => (
        <p key={file.name} className="inline resource-row">
          <bdi>{file.name}</bdi>
          <span className="hint">
            {file.library === null
              ? entries(file.entries)
              : t("{entries}, in {library}", { entries: entries(file.entries), library: file.library })}
          </span>
          {file.is_removable && (
            <button className="quiet" disabled={isBusy} onClick={() => setPendingRemoval(file.name)}>
              {t("Remove")}
            </button>
          )}
        </p>
      ))}
      {pendingRemoval !== null && (
        <Confirmation text={erasing(pendingRemoval)}>
          <button onClick={() => setPendingRemoval(null)}>{t("Cancel")}</button>
          <button onClick={() => run(() => remove(pendingRemoval))}>{t("Erase them")}</button>
        </Confirmation>
      )}
      {asked && (
        <>
          <EncodingField
            key={asked.path}
            path={asked.path}
            encoding={asked.encoding}
            onChange={(encoding) => setWaiting([{ ...asked, encoding }, ...later])}
          />
          <div className="inline">
            <button onClick={() => setWaiting(later)}>{t("Cancel")}</button>
            <button
              disabled={isBusy || asked.encoding === undefined}
              onClick={() => run(() => importWaiting(asked.path, asked.encoding))}
            >
              {t("Import it in this encoding")}
            </button>
          </div>
        </>
      )}
      <div className="inline">
        <button disabled={isBusy} onClick={() => run(importFiles)}>
          {importing}
        </button>
        <PrivateField isPrivate={isPrivate} onChange={setIsPrivate} />
        <button
          disabled={isBusy}
          title={t("The project's own entries, without the libraries'")}
          onClick={() => run(exportFile)}
        >
          {exporting}
        </button>
      </div>
      {outcome}
      {children}
    </section>
  );
}
