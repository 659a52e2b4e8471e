import { insertNewline, standardKeymap } from "@codemirror/commands";
import { Annotation } from "@codemirror/state";
import { type Command, EditorView, keymap, placeholder } from "@codemirror/view";
import { type JSX, useLayoutEffect, useRef, useState } from "react";

import type { LanguageInfo, Segment, TaggedText } from "../backend/types";
import { useApp } from "../state/app";
import { step, write } from "../state/editing";
import { decorations } from "./decorations";
import { doubts, setDoubts } from "./doubts";
import { editableRanges, fromEditable, toEditable } from "./tags";

/** Marks a change that the user did not type. */
const FROM_OUTSIDE = Annotation.define<boolean>();

/** An arrow key leaves the segment when it has no line left to go to. */
function leave(forward: boolean): Command {
  return (view) => {
    const caret = view.state.selection.main;
    const edge = view.moveToLineBoundary(caret, forward).head;
    if (!caret.empty || edge !== (forward ? view.state.doc.length : 0)) return false;
    step(forward ? 1 : -1);
    return true;
  };
}

const KEYS = keymap.of([
  { key: "ArrowDown", run: leave(true) },
  { key: "ArrowUp", run: leave(false) },
  {
    key: "Enter",
    run: () => {
      step(1);
      return true;
    },
    shift: insertNewline,
  },
  ...standardKeymap,
]);

interface Props {
  segment: Segment;
  target: TaggedText;
  language: LanguageInfo;
}

/** Edits one segment for as long as it is mounted. */
export function TargetEditor({ segment, target, language }: Props): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const [{ number, source, placeholders, target: firstTarget }] = useState(segment);
  const text = toEditable(target);
  const hasDialog = useApp((app) => app.dialog !== null);

  useLayoutEffect(() => {
    const tags = [...source.tags, ...firstTarget.tags];
    const editor = new EditorView({
      parent: host.current ?? undefined,
      extensions: [
        KEYS,
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({
          lang: language.tag,
          "aria-label": `Translation of segment ${number}`,
        }),
        placeholder(Object.assign(document.createElement("bdi"), { textContent: "Type the translation" })),
        decorations(tags, placeholders),
        doubts,
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          const wasTyped = docChanged && !transactions.some((change) => change.annotation(FROM_OUTSIDE));
          if (wasTyped) write(fromEditable(state.doc.toString(), tags));
        }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, [number, source, placeholders, firstTarget, language]);

  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor || editor.state.doc.toString() === text) return;
    const insert = editor.state.toText(text);
    const changes = { from: 0, to: editor.state.doc.length, insert };
    editor.dispatch({ changes, selection: { anchor: insert.length }, annotations: FROM_OUTSIDE.of(true) });
  }, [text]);

  useLayoutEffect(() => {
    const { estimate, target: scored } = segment;
    if (estimate && toEditable(scored) === text)
      view.current?.dispatch({ effects: setDoubts.of(editableRanges(scored, estimate.doubtful)) });
  }, [segment, text]);

  useLayoutEffect(() => {
    if (!hasDialog) view.current?.focus();
  }, [hasDialog]);

  return <div ref={host} className="editor" />;
}

/** Gives the keyboard back to the editor, after a click elsewhere. */
export function focusEditor(caretAt?: { x: number; y: number }): void {
  const element = document.querySelector<HTMLElement>(".cm-editor");
  const editor = element && EditorView.findFromDOM(element);
  if (caretAt) editor?.dispatch({ selection: { anchor: editor.posAtCoords(caretAt, false) } });
  editor?.focus();
}
