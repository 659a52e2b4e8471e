// The window's keys. The list that users see is made from this table.

import { getCurrentWindow } from "@tauri-apps/api/window";

import { backend } from "./backend/commands";
import { showDialog, useApp } from "./state/app";
import { confirm, goToRow, replace, retrace, saveAll, step } from "./state/editing";
import { chooseFile, exportDocument } from "./state/files";
import { attempt } from "./state/notices";
import { currentSegment, toggleSideBySide, useWork } from "./state/work";

interface Shortcut {
  keys: string;
  does: string;
  /** Absent where the editor itself handles the key. */
  run?: (event: KeyboardEvent) => void;
}

function copySource(): void {
  const segment = currentSegment(useWork.getState());
  if (segment) replace(segment.source, null);
}

async function takeCandidate(number: number): Promise<void> {
  const segment = currentSegment(useWork.getState());
  const trace = segment && (await backend.trace(segment.id));
  const candidate = number === 0 ? trace?.fusion?.candidate : trace?.candidates[number - 1];
  if (candidate && currentSegment(useWork.getState())?.id === segment?.id) {
    replace({ text: candidate.text, tags: candidate.tags }, candidate.arm);
  }
}

export const SHORTCUTS: Shortcut[] = [
  { keys: "Ctrl+Enter", does: "Confirm, and go to the next segment to review", run: confirm },
  { keys: "Enter", does: "Go to the next segment without confirming" },
  { keys: "Alt+Up", does: "Go to the previous segment", run: () => step(-1) },
  { keys: "Alt+Down", does: "Go to the next segment", run: () => step(1) },
  { keys: "Ctrl+Home", does: "Go to the first segment", run: () => goToRow(0) },
  {
    keys: "Ctrl+End",
    does: "Go to the last segment",
    run: () => goToRow(-1),
  },
  {
    keys: "Ctrl+1…9",
    does: "Start from that candidate",
    run: ({ code }) => attempt(takeCandidate(Number(code.at(-1)))),
  },
  { keys: "Ctrl+0", does: "Start from the fused translation", run: () => attempt(takeCandidate(0)) },
  { keys: "F2", does: "Show or hide the side-by-side view", run: toggleSideBySide },
  { keys: "Ctrl+Shift+S", does: "Copy the source into the target", run: copySource },
  { keys: "Shift+Enter", does: "Break the line" },
  { keys: "Ctrl+Z", does: "Undo", run: () => retrace("undo") },
  { keys: "Ctrl+Shift+Z", does: "Redo", run: () => retrace("redo") },
  { keys: "Ctrl+Y", does: "Redo", run: () => retrace("redo") },
  { keys: "Ctrl+S", does: "Save now (every pause in typing saves too)", run: () => void saveAll() },
  { keys: "Ctrl+E", does: "Export", run: () => attempt(exportDocument()) },
  { keys: "Ctrl+O", does: "Open a file", run: () => attempt(chooseFile()) },
  { keys: "Ctrl+Q", does: "Quit", run: () => attempt(getCurrentWindow().close()) },
  { keys: "F1", does: "Show these keys", run: () => showDialog({ kind: "shortcuts" }) },
];

/** On a Persian or Hindi layout, a letter's key is known by its place. */
export function keysOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  const letter = /^[a-z]$/i.test(key) ? key.toUpperCase() : /^(?:Key|Digit)(.)$/.exec(code)?.[1];
  const name = /^Digit[1-9]$/.test(code) ? "1…9" : (letter ?? key.replace("Arrow", ""));
  return [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && "Shift", name]
    .filter(Boolean)
    .join("+");
}

export function listenForShortcuts(): void {
  const listen = (event: KeyboardEvent): void => {
    const run = SHORTCUTS.find(({ keys }) => keys === keysOf(event))?.run;
    const isInForm = useApp.getState().dialog !== null || event.target instanceof HTMLInputElement;
    if (!run || event.isComposing || isInForm) return;
    event.preventDefault();
    event.stopPropagation();
    run(event);
  };
  addEventListener("keydown", listen, { capture: true });
}
