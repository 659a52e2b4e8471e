// Reaching the editor from the rest of the window.

import { EditorView } from "@codemirror/view";

import type { Tag } from "../backend/types";
import { t } from "../messages";
import { currentTarget } from "../state/editing";
import { notify } from "../state/notices";
import { currentSegment, useWorkspace } from "../state/workspace";
import { isolateFor } from "./direction";
import { CLOSING, fromEditable, marker } from "./tags";

export function findEditor(): EditorView | null {
  const element = document.querySelector<HTMLElement>(".cm-editor");
  return element && EditorView.findFromDOM(element);
}

/** Gives the keyboard back to the editor, after a click elsewhere. */
export function focusEditor(caretAt?: { x: number; y: number }): void {
  const editor = findEditor();
  if (caretAt) editor?.dispatch({ selection: { anchor: editor.posAtCoords(caretAt, false) } });
  editor?.focus();
}

export function insert(text: string): void {
  const editor = findEditor();
  if (editor && !editor.state.readOnly) editor.dispatch(editor.state.replaceSelection(text));
  editor?.focus();
}

/** Inserts a direction mark. A selection stays, and gets the mark before it. */
export function insertMark(mark: string): void {
  const editor = findEditor();
  const { from, to } = editor?.state.selection.main ?? { from: 0, to: 0 };
  insert(mark + (editor?.state.sliceDoc(from, to) ?? ""));
}

/** Puts an isolate around the selection. Without one, the caret comes to stand within an empty isolate. */
export function isolateSelection(): void {
  const editor = findEditor();
  if (!editor || editor.state.readOnly) return;
  const { from, to } = editor.state.selection.main;
  const [start, end] = isolateFor(editor.state.sliceDoc(from, to));
  editor.dispatch({
    changes: [
      { from, insert: start },
      { from: to, insert: end },
    ],
    selection: { anchor: from === to ? to + 1 : to + 2 },
  });
  editor.focus();
}

/** What is selected in the source or elsewhere, and in the translation. */
export function selected(): { elsewhere: string; target: string } {
  const editor = findEditor();
  const selection = getSelection();
  const { from, to } = editor?.state.selection.main ?? { from: 0, to: 0 };
  const isInEditor = editor?.dom.contains(selection?.anchorNode ?? null) ?? false;
  const target = fromEditable(editor?.state.sliceDoc(from, to) ?? "", currentTarget()?.tags ?? []).text;
  return { elsewhere: isInEditor ? "" : (selection?.toString().trim() ?? ""), target: target.trim() };
}

/** Inserts the first source tag that the translation lacks. A pair goes around the selection, if there is one. */
export function insertNextTag(): void {
  const editor = findEditor();
  const segment = currentSegment(useWorkspace.getState());
  const isMissing = ({ id, kind }: Tag): boolean =>
    kind !== "line_break" && !currentTarget()?.tags.some((tag) => tag.id === id);
  const missing = segment?.source.tags.filter(isMissing) ?? [];
  const [next] = missing;
  if (!editor || !next) {
    notify("success", t("The translation has all its tags."));
    return;
  }
  const { from, to } = editor.state.selection.main;
  const close = missing.find(({ id }) => id === next.id + CLOSING && from < to);
  insert(
    close
      ? marker(next) + editor.state.sliceDoc(from, to) + marker(close)
      : editor.state.sliceDoc(from, to) + marker(next),
  );
}

/** Inserts the first of the segment's terms that the translation lacks. */
export function insertNextTerm(): void {
  const hits = currentSegment(useWorkspace.getState())?.terms ?? [];
  const terms = hits.flatMap(({ terms }) => terms.find(({ is_forbidden }) => !is_forbidden)?.target ?? []);
  const typed = currentTarget()?.text.toLowerCase() ?? "";
  const next = terms.find((term) => !typed.includes(term.toLowerCase())) ?? terms[0];
  if (next === undefined) notify("success", t("The glossary has no term for this segment."));
  else insert(next);
}
