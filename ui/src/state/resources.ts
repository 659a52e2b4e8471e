// Changing the memory, the glossary and the cultural notes of the open document's language pair.

import { open, save } from "@tauri-apps/plugin-dialog";

import { backend } from "../backend/commands";
import { type Pair, pairOf } from "../backend/pair";
import type { Resource } from "../backend/types";
import { count, fileName } from "../parts/wording";
import { showDialog } from "./app";
import { afterSaving } from "./editing";
import { redraft, stopRedrafting } from "./learning";
import { reload } from "./loading";
import { useWorkspace } from "./workspace";

export const RESOURCES = {
  memory: { name: "Memory", entry: "unit", extension: "tmx", importing: "Import a memory" },
  glossary: { name: "Glossary", entry: "term", extension: "tbx", importing: "Import a glossary" },
  notes: { name: "Notes", entry: "note", extension: "tsv", importing: "Import notes" },
};

/** Changes a resource and reads the segments again, as their terms and warnings may have changed. */
export async function changeResources<T>(change: (pair: Pair) => Promise<T>): Promise<T> {
  const document = useWorkspace.getState().opened?.document;
  if (!document) throw new Error("no project is open");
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
    { name: "All files", extensions: ["*"] },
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
  const summary = `Added ${count(added, RESOURCES[resource].entry)} from ${fileName(path)}${known > 0 ? `; ${known} known already` : ""}`;
  return [summary, ...warnings];
}

/** Exports a resource, and resolves to the file's path, unless the user chose none. */
export async function exportResource(resource: Resource, pair: Pair): Promise<string | null> {
  const defaultPath = `${resource}.${pair.join("-")}.${RESOURCES[resource].extension}`;
  const path = await save({ title: `Export the ${resource}`, defaultPath });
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
