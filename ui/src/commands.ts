// All that the user can ask for. The keys, their list and the palette are made from this table.

import { getCurrentWindow } from "@tauri-apps/api/window";

import { backend } from "./backend/commands";
import { JOB_COMMANDS } from "./delivery/commands";
import { LEFT_TO_RIGHT_MARK, RIGHT_TO_LEFT_MARK } from "./editor/direction";
import { insertMark, insertNextTag, insertNextTerm, isolateSelection, selected } from "./editor/handle";
import { takeSelections } from "./editor/selections";
import { openGuide } from "./guide/state";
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

function lookUp(): void {
  const { elsewhere, target } = selected();
  useWorkspace.setState({ panel: { kind: "concordance", text: elsewhere || target } });
}

function addNote(): void {
  const { source, target } = takeSelections();
  writeNote(source, target);
}

function previewPrivacy(): void {
  const settings = useWorkspace.getState().settings ?? useApp.getState().startup?.defaults;
  if (settings && useWorkspace.getState().opened) showDialog({ kind: "privacy", settings, again: false });
}

function toggleCompletion(): void {
  useApp.setState(({ completes }) => ({ completes: !completes }));
  notify(
    "success",
    `Completion is ${useApp.getState().completes ? "on" : "off until the window is next opened"}.`,
  );
}

const NAVIGATION_COMMANDS: Command[] = [
  { keys: "Ctrl+Enter", does: "Confirm, and go to the next segment to review", run: confirm },
  { keys: "Enter", does: "Go to the next segment without confirming" },
  { keys: "Alt+Up", does: "Go to the previous segment", run: () => step(-1), isGlobal: true },
  { keys: "Alt+Down", does: "Go to the next segment", run: () => step(1), isGlobal: true },
  { keys: "Ctrl+Home", does: "Go to the first segment", run: () => goToRow(0) },
  { keys: "Ctrl+End", does: "Go to the last segment", run: () => goToRow(-1) },
  {
    keys: "Alt+PageUp",
    does: "Go to the project's previous file",
    run: () => runInBackground(showOtherDocument((index) => index - 1)),
  },
  {
    keys: "Alt+PageDown",
    does: "Go to the project's next file",
    run: () => runInBackground(showOtherDocument((index) => index + 1)),
  },
];

const EDITING_COMMANDS: Command[] = [
  { keys: "Tab", does: "Accept the model's completion" },
  { keys: "Ctrl+.", does: "Offer other words and spellings for the one at the caret" },
  { keys: "Ctrl+1…9", does: "Start from that candidate", run: takeCandidate, isUnlisted: true },
  { keys: "Ctrl+0", does: "Start from the fused translation", run: () => takeCandidate(0) },
  {
    keys: "Alt+1…9",
    does: "Start from that match of the memory, repaired",
    run: takeMatch,
    isUnlisted: true,
  },
  { keys: "Alt+0", does: "Start from the plain draft, which has not learned from you", run: takePlainDraft },
  {
    keys: "Alt+Enter",
    does: "Take the newer draft that waits in this segment",
    run: () => takeNewerDraft(currentSegment(useWorkspace.getState())),
  },
  { keys: "Ctrl+Shift+S", does: "Copy the source into the target", run: copySource },
  { keys: "Ctrl+T", does: "Insert the next term", run: insertNextTerm },
  { keys: "F8", does: "Insert the next tag, or put it around the selection", run: insertNextTag },
  { keys: "Shift+Enter", does: "Break the line" },
  { keys: "Ctrl+Shift+L", does: "Insert a left-to-right mark", run: () => insertMark(LEFT_TO_RIGHT_MARK) },
  { keys: "Ctrl+Shift+K", does: "Insert a right-to-left mark", run: () => insertMark(RIGHT_TO_LEFT_MARK) },
  { keys: "Ctrl+Shift+B", does: "Give the selection its own direction (isolate)", run: isolateSelection },
  { keys: "F9", does: "Clean up Persian, and mend reversed numbers", run: () => tidyPersian("here") },
  {
    keys: "Shift+F9",
    does: "Clean up Persian and numbers in the whole file",
    run: () => tidyPersian("everywhere"),
  },
  { keys: "Ctrl+Z", does: "Undo", run: () => undoOrRedo("undo") },
  { keys: "Ctrl+Shift+Z", does: "Redo", run: () => undoOrRedo("redo") },
  { keys: "Ctrl+Y", does: "Redo", run: () => undoOrRedo("redo"), isUnlisted: true },
  { does: "Turn completion off or on", run: toggleCompletion },
];

const SEGMENTS: Command[] = [
  { keys: "Ctrl+Shift+J", does: "Split the segment", run: inDocument(() => ({ kind: "split" })) },
  { keys: "Ctrl+J", does: "Merge the segment with the next", run: merge },
  { keys: "Ctrl+L", does: "Lock or unlock the segment", run: toggleLock },
  {
    keys: "Ctrl+M",
    does: "Comment on the segment",
    run: () => currentSegment(useWorkspace.getState()) && showDialog({ kind: "comments" }),
  },
  { does: "Show this segment’s dismissed findings again", run: () => runInBackground(restoreFindings()) },
  { keys: "Ctrl+F", does: "Find", run: () => openFinder("Find"), isGlobal: true },
  { keys: "Ctrl+H", does: "Replace", run: () => openFinder("Replace with"), isGlobal: true },
  { keys: "F2", does: "Show or hide the side-by-side view", run: toggleSideBySide },
  { keys: "Ctrl+Plus", does: "Zoom in: larger text", run: () => zoom("in"), isGlobal: true },
  { keys: "Ctrl+Minus", does: "Zoom out: smaller text", run: () => zoom("out"), isGlobal: true },
  { keys: "Ctrl+Shift+0", does: "Zoom back to the usual size", run: () => zoom("reset"), isGlobal: true },
  ...Object.entries(FILTERS).map(([filter, { name }]) => ({
    does: `Show: ${name.toLowerCase()}`,
    run: () => runInBackground(review({ filter: filter as Review["filter"] })),
  })),
  {
    does: "Sort by score, or back in order",
    run: () => runInBackground(review({ isWorstFirst: !useWorkspace.getState().review.isWorstFirst })),
  },
];

const RESEARCH_COMMANDS: Command[] = [
  { keys: "F3", does: "Show or hide the linguist's view", run: toggleLinguist },
  {
    keys: "Ctrl+Shift+N",
    does: "Add a cultural note, from what is selected",
    run: addNote,
  },
  { keys: "Ctrl+N", does: "Cultural notes", run: inDocument(() => ({ kind: "notes" })) },
  {
    keys: "F4",
    does: "Go to the annotator's desk, to label translations",
    run: () => runInBackground(openAnnotation()),
  },
  { does: "Privacy: preview what is hidden from the models", run: previewPrivacy },
  { does: "Safety: offensive words and the bias report", run: inDocument(() => ({ kind: "safety" })) },
];

const PROJECT: Command[] = [
  {
    keys: "Ctrl+P",
    does: "All commands, or go to a segment by its number",
    run: () => showDialog({ kind: "palette" }),
    isGlobal: true,
    isUnlisted: true,
  },
  { keys: "Ctrl+K", does: "Look words up in the memory (concordance)", run: lookUp, isGlobal: true },
  {
    keys: "Ctrl+Shift+T",
    does: "Add a term, from what is selected",
    run: inDocument(() => ({ kind: "term", ...takeSelections() })),
  },
  {
    keys: "Ctrl+R",
    does: "Memory, glossary, client, libraries and dictionary",
    run: inDocument(() => ({ kind: "resources" })),
  },
  {
    keys: "F7",
    does: "Check the translation",
    run: () => useWorkspace.setState({ panel: { kind: "checks", isBeforeExport: false } }),
    isGlobal: true,
  },
  {
    keys: "F6",
    does: "Statistics: words, time and editing effort",
    run: inDocument(() => ({ kind: "statistics" })),
  },
  { keys: "Ctrl+E", does: "Check and export", run: () => runInBackground(checkAndExport()), isGlobal: true },
  { keys: "Ctrl+O", does: "Open files as a new job", run: () => runInBackground(chooseFile()) },
  { keys: "Ctrl+Shift+O", does: "Add files to this project", run: () => runInBackground(chooseFile(true)) },
  { does: "Import the changed source file again", run: () => runInBackground(importAgain()) },
  { does: "Take this file out of the project", run: () => runInBackground(removeDocument()) },
  { does: "Choose models and translate", run: inDocument(() => ({ kind: "settings" })) },
  {
    does: "Redraft all untouched segments with what has been learned",
    run: () => void redraft("everywhere"),
  },
  {
    does: "Adapt to this project: train an adapter or a model",
    run: inDocument(() => ({ kind: "training" })),
  },
  { does: "Scores of the models", run: inDocument(() => ({ kind: "scores" })) },
  { does: "Open the Lab", run: () => runInBackground(backend.openLab()) },
  { does: "Backups: restore an earlier state of the project", run: showBackups },
  { does: "Close the project", run: () => runInBackground(closeProject()) },
  { keys: "Ctrl+S", does: "Save now (every pause in typing saves too)", run: () => void saveAll() },
  { keys: "F1", does: t("Help: open the guide"), run: openGuide, isGlobal: true },
  { does: t("Show the keys"), run: () => showDialog({ kind: "shortcuts" }) },
  { keys: "Ctrl+Q", does: "Quit", run: () => runInBackground(getCurrentWindow().close()), isGlobal: true },
];

export const COMMAND_GROUPS = {
  Moving: NAVIGATION_COMMANDS,
  Writing: EDITING_COMMANDS,
  Segments: SEGMENTS,
  "Notes and labels": RESEARCH_COMMANDS,
  "The job": JOB_COMMANDS,
  Project: PROJECT,
};
export const COMMANDS = Object.values(COMMAND_GROUPS).flat();
