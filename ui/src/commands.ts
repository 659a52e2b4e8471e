// All that the user can ask for. The keys, their list and the palette are made from this table.

import { getCurrentWindow } from "@tauri-apps/api/window";

import { backend } from "./backend/commands";
import { JOB_COMMANDS } from "./delivery/commands";
import { LEFT_TO_RIGHT_MARK, RIGHT_TO_LEFT_MARK } from "./editor/direction";
import { insertMark, insertNextTag, insertNextTerm, isolateSelection, selected } from "./editor/handle";
import { takeSelections } from "./editor/selections";
import { openGuide } from "./guide/state";
import { languageCommandName } from "./language/LanguageButton";
import { t } from "./messages";
import { openAnnotation } from "./state/annotation";
import { type Dialog, showDialog, useApp } from "./state/app";
import { confirm, goToRow, review, saveAll, step, undoOrRedo } from "./state/editing";
import {
  checkAndExport,
  chooseFile,
  closeProject,
  importAgain,
  removeDocument,
  showBackups,
  showOtherDocument,
} from "./state/files";
import { restoreFindings } from "./state/findings";
import { redraft, takeNewerDraft } from "./state/learning";
import { notify, runInBackground } from "./state/notices";
import { writeNote } from "./state/resources";
import { FILTERS, type Review } from "./state/review";
import {
  copySource,
  merge,
  takeCandidate,
  takeMatch,
  takePlainDraft,
  tidyPersian,
  toggleLock,
} from "./state/segments";
import { currentSegment, toggleLinguist, toggleSideBySide, useWorkspace } from "./state/workspace";
import { zoom } from "./state/zoom";
import { openFinder } from "./workspace/Finder";

export interface Command {
  keys?: string;
  does: string;
  /** Runs the command with the digit of its key. It is absent where the editor itself handles the key. */
  run?: (digit: number) => void;
  /** Whether the command's key also works in a field of the search or of a panel. */
  isGlobal?: boolean;
  /** Whether the command is left out of the palette. */
  isUnlisted?: boolean;
}

/** An action that shows a dialog only while a document is open. */
function inDocument(dialog: () => Dialog): () => void {
  return () => {
    if (useWorkspace.getState().opened) showDialog(dialog());
  };
}

export function lookUp(): void {
  const { elsewhere, target } = selected();
  useWorkspace.setState({ panel: { kind: "concordance", text: elsewhere || target } });
}

function addNote(): void {
  const { source, target } = takeSelections();
  writeNote(source, target);
}

function previewPrivacy(): void {
  const settings = useWorkspace.getState().settings ?? useApp.getState().startup?.defaults;
  if (settings && useWorkspace.getState().opened)
    showDialog({ kind: "privacy", settings: { ...settings, pseudonymize: true }, again: false });
}

function toggleCompletion(): void {
  useApp.setState(({ completes }) => ({ completes: !completes }));
  notify(
    "success",
    useApp.getState().completes
      ? t("Completion is on.")
      : t("Completion is off until the window is next opened."),
  );
}

const NAVIGATION_COMMANDS: Command[] = [
  { keys: "Ctrl+Enter", does: t("Confirm, and go to the next segment to review"), run: confirm },
  { keys: "Enter", does: t("Go to the next segment without confirming") },
  { keys: "Alt+Up", does: t("Go to the previous segment"), run: () => step(-1), isGlobal: true },
  { keys: "Alt+Down", does: t("Go to the next segment"), run: () => step(1), isGlobal: true },
  { keys: "Ctrl+Home", does: t("Go to the first segment"), run: () => goToRow(0) },
  { keys: "Ctrl+End", does: t("Go to the last segment"), run: () => goToRow(-1) },
  {
    keys: "Alt+PageUp",
    does: t("Go to the project's previous file"),
    run: () => runInBackground(showOtherDocument((index) => index - 1)),
  },
  {
    keys: "Alt+PageDown",
    does: t("Go to the project's next file"),
    run: () => runInBackground(showOtherDocument((index) => index + 1)),
  },
];

const EDITING_COMMANDS: Command[] = [
  { keys: "Tab", does: t("Accept the model's completion") },
  { keys: "Ctrl+.", does: t("Offer other words and spellings for the one at the caret") },
  { keys: "Ctrl+1…9", does: t("Start from that candidate"), run: takeCandidate, isUnlisted: true },
  { keys: "Ctrl+0", does: t("Start from the fused translation"), run: () => takeCandidate(0) },
  {
    keys: "Alt+1…9",
    does: t("Start from that match of the memory, repaired"),
    run: takeMatch,
    isUnlisted: true,
  },
  {
    keys: "Alt+0",
    does: t("Start from the plain draft, which has not learned from you"),
    run: takePlainDraft,
  },
  {
    keys: "Alt+Enter",
    does: t("Take the newer draft that waits in this segment"),
    run: () => takeNewerDraft(currentSegment(useWorkspace.getState())),
  },
  { keys: "Ctrl+Shift+S", does: t("Copy the source into the target"), run: copySource },
  { keys: "Ctrl+T", does: t("Insert the next term"), run: insertNextTerm },
  { keys: "F8", does: t("Insert the next tag, or put it around the selection"), run: insertNextTag },
  { keys: "Shift+Enter", does: t("Break the line") },
  { keys: "Ctrl+Shift+L", does: t("Insert a left-to-right mark"), run: () => insertMark(LEFT_TO_RIGHT_MARK) },
  { keys: "Ctrl+Shift+K", does: t("Insert a right-to-left mark"), run: () => insertMark(RIGHT_TO_LEFT_MARK) },
  { keys: "Ctrl+Shift+B", does: t("Give the selection its own direction (isolate)"), run: isolateSelection },
  { keys: "F9", does: t("Clean up Persian, and mend reversed numbers"), run: () => tidyPersian("here") },
  {
    keys: "Shift+F9",
    does: t("Clean up Persian and numbers in the whole file"),
    run: () => tidyPersian("everywhere"),
  },
  { keys: "Ctrl+Z", does: t("Undo"), run: () => undoOrRedo("undo") },
  { keys: "Ctrl+Shift+Z", does: t("Redo"), run: () => undoOrRedo("redo") },
  { keys: "Ctrl+Y", does: t("Redo"), run: () => undoOrRedo("redo"), isUnlisted: true },
  { does: t("Turn completion off or on"), run: toggleCompletion },
];

const SEGMENTS: Command[] = [
  { keys: "Ctrl+Shift+J", does: t("Split the segment"), run: inDocument(() => ({ kind: "split" })) },
  { keys: "Ctrl+J", does: t("Merge the segment with the next"), run: merge },
  { keys: "Ctrl+L", does: t("Lock or unlock the segment"), run: toggleLock },
  {
    keys: "Ctrl+M",
    does: t("Comment on the segment"),
    run: () => currentSegment(useWorkspace.getState()) && showDialog({ kind: "comments" }),
  },
  { does: t("Show this segment’s dismissed findings again"), run: () => runInBackground(restoreFindings()) },
  { keys: "Ctrl+F", does: t("Find"), run: () => openFinder("find"), isGlobal: true },
  { keys: "Ctrl+H", does: t("Replace"), run: () => openFinder("replacement"), isGlobal: true },
  { keys: "F2", does: t("Show or hide the side-by-side view"), run: toggleSideBySide },
  { keys: "Ctrl+Plus", does: t("Zoom in: larger text"), run: () => zoom("in"), isGlobal: true },
  { keys: "Ctrl+Minus", does: t("Zoom out: smaller text"), run: () => zoom("out"), isGlobal: true },
  { keys: "Ctrl+Shift+0", does: t("Zoom back to the usual size"), run: () => zoom("reset"), isGlobal: true },
  ...Object.entries(FILTERS).map(([filter, { name }]) => ({
    does: t("Show: {filter}", { filter: name }),
    run: () => runInBackground(review({ filter: filter as Review["filter"] })),
  })),
  {
    does: t("Sort by score, or back in order"),
    run: () => runInBackground(review({ isWorstFirst: !useWorkspace.getState().review.isWorstFirst })),
  },
];

const RESEARCH_COMMANDS: Command[] = [
  { keys: "F3", does: t("Show or hide the linguist's view"), run: toggleLinguist },
  {
    keys: "Ctrl+Shift+N",
    does: t("Add a cultural note, from what is selected"),
    run: addNote,
  },
  { keys: "Ctrl+N", does: t("Cultural notes"), run: inDocument(() => ({ kind: "notes" })) },
  {
    keys: "F4",
    does: t("Go to the annotator's desk, to label translations"),
    run: () => runInBackground(openAnnotation()),
  },
  { does: t("Privacy: preview what is hidden from the models"), run: previewPrivacy },
  { does: t("Safety: offensive words and the bias report"), run: inDocument(() => ({ kind: "safety" })) },
];

const PROJECT: Command[] = [
  {
    keys: "Ctrl+P",
    does: t("All commands, or go to a segment by its number"),
    run: () => showDialog({ kind: "palette" }),
    isGlobal: true,
    isUnlisted: true,
  },
  { keys: "Ctrl+K", does: t("Look words up in the memory (concordance)"), run: lookUp, isGlobal: true },
  {
    keys: "Ctrl+Shift+T",
    does: t("Add a term, from what is selected"),
    run: inDocument(() => ({ kind: "term", ...takeSelections() })),
  },
  {
    keys: "Ctrl+R",
    does: t("Memory, glossary, client, libraries and dictionary"),
    run: inDocument(() => ({ kind: "resources" })),
  },
  {
    keys: "F7",
    does: t("Check the translation"),
    run: () => useWorkspace.setState({ panel: { kind: "checks", isBeforeExport: false } }),
    isGlobal: true,
  },
  {
    keys: "F6",
    does: t("Statistics: words, time and editing effort"),
    run: inDocument(() => ({ kind: "statistics" })),
  },
  {
    keys: "Ctrl+E",
    does: t("Check and export"),
    run: () => runInBackground(checkAndExport()),
    isGlobal: true,
  },
  { keys: "Ctrl+O", does: t("Open files as a new job"), run: () => runInBackground(chooseFile()) },
  {
    keys: "Ctrl+Shift+O",
    does: t("Add files to this project"),
    run: () => runInBackground(chooseFile(true)),
  },
  { does: t("Import the changed source file again"), run: () => runInBackground(importAgain()) },
  { does: t("Take this file out of the project"), run: () => runInBackground(removeDocument()) },
  { does: t("Choose models and translate"), run: inDocument(() => ({ kind: "settings" })) },
  {
    does: t("Redraft all untouched segments with what has been learned"),
    run: () => void redraft("everywhere"),
  },
  {
    does: t("Adapt to this project: train an adapter or a model"),
    run: inDocument(() => ({ kind: "training" })),
  },
  { does: t("Scores of the models"), run: inDocument(() => ({ kind: "scores" })) },
  { does: languageCommandName(), run: () => showDialog({ kind: "language" }) },
  { does: t("Open the Lab"), run: () => runInBackground(backend.openLab()) },
  { does: t("Backups: restore an earlier state of the project"), run: showBackups },
  { does: t("Close the project"), run: () => runInBackground(closeProject()) },
  { keys: "Ctrl+S", does: t("Save now (every pause in typing saves too)"), run: () => void saveAll() },
  { keys: "F1", does: t("Help: open the guide"), run: openGuide, isGlobal: true },
  { does: t("Show the keys"), run: () => showDialog({ kind: "shortcuts" }) },
  { keys: "Ctrl+Q", does: t("Quit"), run: () => runInBackground(getCurrentWindow().close()), isGlobal: true },
];

export const COMMAND_GROUPS: [name: string, commands: Command[]][] = [
  [t("Moving"), NAVIGATION_COMMANDS],
  [t("Writing"), EDITING_COMMANDS],
  [t("Segments"), SEGMENTS],
  [t("Notes and labels"), RESEARCH_COMMANDS],
  [t("The job"), JOB_COMMANDS],
  [t("Project"), PROJECT],
];
export const COMMANDS = COMMAND_GROUPS.flatMap(([, commands]) => commands);
