// Whose resources the open project uses: its client's, and those that the user attaches.

import { open } from "@tauri-apps/plugin-dialog";
import { type JSX, useCallback, useState } from "react";

import { backend } from "../backend/commands";
import type { LibraryPart, Link, LinkState, Resource, Shareable } from "../backend/types";
import { useQuery } from "../backend/useQuery";
import { t } from "../messages";
import { Confirmation } from "../parts/Confirmation";
import { useAsyncAction } from "../parts/useAsyncAction";
import { fileName, sentence } from "../parts/wording";
import { showDialog } from "../state/app";
import { changeResources, RESOURCES } from "../state/resources";
import { useWorkspace } from "../state/workspace";
import { ClientField } from "./ClientField";

type Change = (how: () => Promise<string[]>) => void;

export function Libraries(): JSX.Element {
  const { isBusy, outcome, run } = useAsyncAction();
  const changes = useWorkspace((workspace) => workspace.noteChanges);
  const { value } = useQuery(backend.libraries, `${changes} ${isBusy}`);
  const client = useWorkspace((workspace) => workspace.opened?.client);
  const [chosen, setChosen] = useState<Link | null>(null);
  const change: Change = (how) => run(() => changeResources(how));
  const choose = async (index: number): Promise<string[]> => {
    const offered = value?.offered[index];
    const path = offered ? null : await open({ title: t("Choose a library") });
    setChosen(offered ?? (path === null ? null : await backend.linkToFile(path)));
    return [];
  };
  return (
    <section aria-label={t("Client and libraries")}>
      <h3>{t("Client and libraries")}</h3>
      {client === null && value && <NewClient shareable={value.shareable} change={change} />}
      {value?.links.map((state) => (
        <Attached key={state.name} state={state} change={change} run={run} />
      ))}
      {chosen && value ? (
        <AttachForm
          link={chosen}
          shareable={value.shareable}
          change={change}
          onClose={() => setChosen(null)}
        />
      ) : (
        <select
          aria-label={t("Attach another client’s resources, or a library")}
          disabled={isBusy}
          value=""
          onChange={({ target }) => run(() => choose(target.selectedIndex - 1))}
        >
          <option value="">{t("Attach another client’s resources, or a library…")}</option>
          {value?.offered.map((link) => (
            <option key={link.path} value={link.client ?? "earlier"}>
              {link.client ?? t("The library of my earlier jobs")}
            </option>
          ))}
          <option value="file">{t("A library file…")}</option>
        </select>
      )}
      {outcome}
    </section>
  );
}

function copies({ confirmed, units, terms, notes }: Shareable): string {
  const present = [
    confirmed > 0 &&
      t("{n, plural, one {# confirmed segment} other {# confirmed segments}}", { n: confirmed }),
    units > 0 && t("{n, plural, one {# imported unit} other {# imported units}}", { n: units }),
    terms > 0 && t("{n, plural, one {# term} other {# terms}}", { n: terms }),
    notes > 0 && t("{n, plural, one {# note} other {# notes}}", { n: notes }),
  ].filter((kind) => kind !== false);
  if (present.length === 0)
    return t(
      "This copies into it from now on all that you confirm or import here, unless it is only for this project.",
    );
  return t(
    "This copies into it {entries}, and from now on all that you confirm or import here, unless it is only for this project.",
    { entries: present.join(", ") },
  );
}

function NewClient({ shareable, change }: { shareable: Shareable; change: Change }): JSX.Element {
  const { value: clients = [] } = useQuery(backend.clients);
  const [name, setName] = useState<string | null>(null);
  const assign = async (): Promise<string[]> => {
    const client = await backend.setClient(name ?? "");
    useWorkspace.setState(({ opened }) => ({ opened: opened && { ...opened, client } }));
    return [t("This project is now for {client}", { client })];
  };
  return (
    <>
      <ClientField clients={clients} name={name} onChange={setName} />
      {name !== null && (
        <Confirmation
          text={`${t("The project will use this client’s library for good.")} ${copies(shareable)}`}
        >
          <button disabled={name.trim() === ""} onClick={() => change(assign)}>
            {t("Set the client")}
          </button>
        </Confirmation>
      )}
    </>
  );
}

function Attached({ state, change, run }: { state: LinkState; change: Change; run: Change }): JSX.Element {
  const { link, name, problem } = state;
  const [drafts, setDrafts] = useState<number | null>(null);
  const detach = (clearsDrafts: boolean): void =>
    change(async () => {
      const cleared = await backend.detach(link, clearsDrafts);
      return [
        clearsDrafts
          ? t("Detached {name}, and cleared {cleared, plural, one {# draft} other {# drafts}}", {
              name,
              cleared,
            })
          : t("Detached {name}", { name }),
      ];
    });
  const begin = async (): Promise<string[]> => {
    setDrafts(await backend.draftsFrom(link));
    return [];
  };
  const stays = link.is_writable ? t("What this project gave it stays there.") : "";
  return (
    <>
      <p className="inline resource-row">
        <bdi>{sentence(name)}</bdi>
        <span className="hint">
          {problem !== null
            ? t("cannot be opened: {problem}", { problem })
            : link.is_writable
              ? t("used and added to")
              : t("read-only")}
        </span>
        {problem !== null && (
          <button className="quiet" onClick={() => showDialog({ kind: "backups", path: link.path })}>
            {t("Its backups")}
          </button>
        )}
        {link.role !== "client" && (
          <button className="quiet" onClick={() => run(begin)}>
            {t("Detach")}
          </button>
        )}
      </p>
      {drafts !== null && (
        <Confirmation
          text={`${t("{drafts, plural, one {# untouched draft} other {# untouched drafts}} came from it.", { drafts })} ${stays}`}
        >
          <button onClick={() => setDrafts(null)}>{t("Cancel")}</button>
          <button onClick={() => detach(false)}>
            {drafts > 0 ? t("Detach and keep them") : t("Detach it")}
          </button>
          {drafts > 0 && <button onClick={() => detach(true)}>{t("Detach and clear them")}</button>}
        </Confirmation>
      )}
    </>
  );
}

interface AttachFormProps {
  link: Link;
  shareable: Shareable;
  change: Change;
  onClose: () => void;
}

function AttachForm({ link, shareable, change, onClose }: AttachFormProps): JSX.Element {
  const { client } = link;
  const { value: named = [] } = useQuery(
    useCallback(() => (client === null ? Promise.resolve([]) : backend.clientResources(client)), [client]),
  );
  const [part, setPart] = useState<LibraryPart | null>(null);
  const [adds, setAdds] = useState(false);
  const parts = new Map<string, LibraryPart>();
  for (const resource of Object.keys(RESOURCES) as Resource[]) {
    parts.set(RESOURCES[resource].only, { resource, origin: null });
    for (const { holding } of named.filter((one) => one.resource === resource))
      parts.set(RESOURCES[resource].onlyFrom(holding.origin), { resource, origin: holding.origin });
  }
  const isWritable = adds && part === null;
  const attach = (): void => {
    onClose();
    change(() => backend.attach({ ...link, part, is_writable: isWritable }).then(() => []));
  };
  return (
    <>
      <div className="inline">
        <strong>
          <bdi>{client ?? fileName(link.path)}</bdi>
        </strong>
        <select
          aria-label={t("What to use")}
          onChange={({ target }) => setPart(parts.get(target.value) ?? null)}
        >
          <option>{t("All of it")}</option>
          {[...parts.keys()].map((label) => (
            <option key={label}>{label}</option>
          ))}
        </select>
        <label className="check">
          <input
            type="checkbox"
            checked={isWritable}
            disabled={part !== null}
            onChange={({ target }) => setAdds(target.checked)}
          />
          {t("Also add this project’s work to it")}
        </label>
      </div>
      <Confirmation text={isWritable ? copies(shareable) : t("It is read-only: nothing is copied into it.")}>
        <button onClick={onClose}>{t("Cancel")}</button>
        <button onClick={attach}>{t("Attach")}</button>
      </Confirmation>
    </>
  );
}
