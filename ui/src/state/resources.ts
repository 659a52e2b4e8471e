// Changing the memory, the glossary and the cultural notes of the open document's language pair.

import { open, save } from "@tauri-apps/plugin-dialog";

import { backend } from "../backend/commands";
import { type Pair, pairOf } from "../backend/pair";
import type { Resource } from "../backend/types";
import { t } from "../messages";
import { fileName } from "../parts/wording";
import { showDialog } from "./app";
import { afterSaving } from "./editing";
import { redraft, stopRedrafting } from "./learning";
import { reload } from "./loading";
import { useWorkspace } from "./workspace";

export const RESOURCES = {
  memory: {
    name: t("Memory"),
    extension: "tmx",
    importing: t("Import a memory"),
    exporting: t("Export the memory"),
    only: t("Only the memory"),
    onlyFrom: (file: string) => t("Only the memory from {file}", { file }),
    entries: (n: number) => t("{n, plural, one {# unit} other {# units}}", { n }),
    added: (n: number, file: string, known: number) =>
      t(
        "Added {n, plural, one {# unit} other {# units}} from {file}{known, plural, =0 {} other {; # known already}}",
        { n, file, known },
      ),
    erasing: (file: string) =>
      t(
        "The units of {file} will be erased here, in the libraries that this project adds to, and in their backups.",
        { file },
      ),
    removed: (file: string) => t("Removed the units of {file}", { file }),
  },
  glossary: {
    name: t("Glossary"),
    extension: "tbx",
    importing: t("Import a glossary"),
    exporting: t("Export the glossary"),
    only: t("Only the glossary"),
    onlyFrom: (file: string) => t("Only the glossary from {file}", { file }),
    entries: (n: number) => t("{n, plural, one {# term} other {# terms}}", { n }),
    added: (n: number, file: string, known: number) =>
      t(
        "Added {n, plural, one {# term} other {# terms}} from {file}{known, plural, =0 {} other {; # known already}}",
        { n, file, known },
      ),
    erasing: (file: string) =>
      t(
        "The terms of {file} will be erased here, in the libraries that this project adds to, and in their backups.",
        { file },
      ),
    removed: (file: string) => t("Removed the terms of {file}", { file }),
  },
  notes: {
    name: t("Notes"),
    extension: "tsv",
    importing: t("Import notes"),
    exporting: t("Export the notes"),
    only: t("Only the notes"),
    onlyFrom: (file: string) => t("Only the notes from {file}", { file }),
    entries: (n: number) => t("{n, plural, one {# note} other {# notes}}", { n }),
    added: (n: number, file: string, known: number) =>
      t(
        "Added {n, plural, one {# note} other {# notes}} from {file}{known, plural, =0 {} other {; # known already}}",
        { n, file, known },
      ),
    erasing: (file: string) =>
      t(
        "The notes of {file} will be erased here, in the libraries that this project adds to, and in their backups.",
        { file },
      ),
    removed: (file: string) => t("Removed the notes of {file}", { file }),
  },
};

/** Changes a resource and reads the segments again, as their terms and warnings may have changed. */
export async function changeResources<T>(change: (pair: Pair) => Promise<T>): Promise<T> {
  const document = useWorkspace.getState().opened?.document;
  if (!document) throw new Error(t("No project is open"));
  await stopRedrafting();
  const result = await change(pairOf(document));
  await afterSaving(reload);
  void redraft("nearby");
  useWorkspace.setState(({ noteChanges }) => ({ noteChanges: noteChanges + 1 }));
  return result;
}

export async function chooseResourceFiles(resource: Resource): Promise<string[]> {
  const { name, extension, importing } = RESOURCES[resource];
  const filters = [
    { name, extensions: [extension, "xlsx", "csv", "tsv", "txt"] },
    { name: t("All files"), extensions: ["*"] },
  ];
  return (await open({ title: importing, filters, multiple: true })) ?? [];
}

/** Imports a file, and resolves to the messages for the user. */
export async function importResource(
  resource: Resource,
  path: string,
  isPrivate: boolean,
  encoding: string | null = null,
): Promise<string[]> {
  const { added, known, warnings } = await changeResources((pair) =>
    backend.importResource(resource, pair, path, encoding, isPrivate),
  );
  const summary = RESOURCES[resource].added(added, fileName(path), known);
  return [summary, ...warnings];
}

/** Exports a resource, and resolves to the file's path, unless the user chose none. */
export async function exportResource(resource: Resource, pair: Pair): Promise<string | null> {
  const defaultPath = `${resource}.${pair.join("-")}.${RESOURCES[resource].extension}`;
  const path = await save({ title: RESOURCES[resource].exporting, defaultPath });
  if (path !== null) await afterSaving(() => backend.exportResource(resource, pair, path));
  return path;
}

export function writeNote(concept: string, rendering = "", isFromList = false): void {
  const note = {
    concept,
    knowledge: "",
    strategy: "explanatory",
    rendering,
    paraphrase: "",
    origin: "",
    is_unreviewed: false,
  } as const;
  if (useWorkspace.getState().opened) showDialog({ kind: "note", note, isNew: true, isFromList });
}

export function showOccurrences(concept: string): void {
  showDialog(null);
  useWorkspace.setState({ panel: { kind: "occurrences", concept } });
}
