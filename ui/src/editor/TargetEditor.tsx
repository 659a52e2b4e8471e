import { insertNewline, standardKeymap } from "@codemirror/commands";
import { Annotation, EditorState } from "@codemirror/state";
import { type Command, EditorView, keymap, placeholder } from "@codemirror/view";
import { type JSX, useEffect, useLayoutEffect, useRef, useState } from "react";

import { backend } from "../backend/commands";
import type { LanguageInfo, Misspelling, Segment, TaggedText, TextSpan } from "../backend/types";
import { t } from "../messages";
import { useApp } from "../state/app";
import { step, write } from "../state/editing";
import { isReadOnlySegment, useWorkspace } from "../state/workspace";
import { completion } from "./completion";
import { decorations } from "./decorations";
import { directionMarks } from "./direction";
import { marks, showMarks } from "./marks";
import { fromClipboard, fromEditable, pointAt, toClipboard, toEditable } from "./tags";
import { type MenuPosition, WordMenu } from "./WordMenu";

const SPELLING_PAUSE_MILLISECONDS = 400;

/** Marks a change that the user did not type. */
const FROM_OUTSIDE = Annotation.define<boolean>();

/** The command for an arrow key, which leaves the segment when it has no line left to go to. */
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
  /** What a search has found in the stored target. */
  found: TextSpan[];
}

/** Edits one segment for as long as it is mounted. */
export function TargetEditor({ segment, target, language, found }: Props): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const [{ id, number, source, placeholders, target: firstTarget }] = useState(segment);
  const isLocked = useWorkspace((workspace) => isReadOnlySegment(workspace, segment));
  const [spot, setSpot] = useState<MenuPosition | null>(null);
  const [acceptedWords, setAcceptedWords] = useState(0);
  const [misspellings, setMisspellings] = useState<{ text: string; misspellings: Misspelling[] } | null>(
    null,
  );
  const text = toEditable(target);
  const hasDialog = useApp((app) => app.dialog !== null);

  const languageTag = language.tag;

  useLayoutEffect(() => {
    const tags = [...source.tags, ...firstTarget.tags];
    const offerWords = (editor: EditorView, isByKey: boolean): boolean => {
      const { head, empty } = editor.state.selection.main;
      const place = editor.coordsAtPos(head);
      const corner = editor.dom.getBoundingClientRect();
      const point = pointAt(editor.state.doc.toString(), head, tags);
      if (place && empty && !isLocked)
        setSpot({ point, left: place.left - corner.left, top: place.bottom - corner.top + 8, isByKey });
      return isByKey;
    };
    const complete = (typed: string): Promise<string | null> =>
      useApp.getState().completes
        ? backend.complete(id, fromEditable(typed, tags).text)
        : Promise.resolve(null);
    const editor = new EditorView({
      parent: host.current ?? undefined,
      extensions: [
        keymap.of([{ key: "Mod-.", run: (editor) => offerWords(editor, true) }]),
        EditorView.domEventHandlers({ click: (_, editor) => offerWords(editor, false) }),
        EditorView.domEventObservers({ keydown: () => setSpot(null) }),
        completion(complete),
        KEYS,
        EditorView.lineWrapping,
        EditorState.readOnly.of(isLocked),
        EditorView.contentAttributes.of({
          lang: languageTag,
          "aria-label": t("Translation of segment {number}", { number }),
        }),
        EditorView.clipboardOutputFilter.of((copied) => toClipboard(copied, tags)),
        EditorView.clipboardInputFilter.of((pasted) => fromClipboard(pasted, tags)),
        placeholder(
          Object.assign(document.createElement("bdi"), {
            textContent: isLocked ? t("Locked") : t("Type the translation"),
          }),
        ),
        decorations(tags, placeholders),
        marks,
        directionMarks,
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          const wasTyped = docChanged && !transactions.some((change) => change.annotation(FROM_OUTSIDE));
          if (wasTyped) write(fromEditable(state.doc.toString(), tags));
          if (docChanged) setSpot(null);
        }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, [id, number, source, placeholders, isLocked, firstTarget, languageTag]);

  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor || editor.state.doc.toString() === text) return;
    const insert = editor.state.toText(text);
    const changes = { from: 0, to: editor.state.doc.length, insert };
    editor.dispatch({ changes, selection: { anchor: insert.length }, annotations: FROM_OUTSIDE.of(true) });
    // A change of the lock makes a new, empty editor.
  }, [text, isLocked, languageTag]);

  useLayoutEffect(() => {
    if (segment.estimate) showMarks(view.current, "doubtful", segment.target, segment.estimate.doubtful);
    showMarks(view.current, "found", segment.target, found);
    showMarks(
      view.current,
      "learned",
      segment.target,
      segment.learned?.borrowings.map(({ span }) => span) ?? [],
    );
  }, [segment, text, found]);

  useEffect(() => {
    const check = async (): Promise<void> => {
      // A dictionary that cannot be read is reported by the check before export.
      const misspellings = await backend.misspellings(segment.document, target.text).catch(() => []);
      showMarks(
        view.current,
        "misspelling",
        target,
        misspellings.map(({ span }) => span),
      );
      setMisspellings({ text: target.text, misspellings });
    };
    const timer = setTimeout(() => void check(), SPELLING_PAUSE_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [segment.document, target, acceptedWords]);

  useLayoutEffect(() => {
    // A search goes on while its results come.
    if (
      !hasDialog &&
      !(
        document.activeElement instanceof HTMLInputElement &&
        document.activeElement.closest(".finder, .panel")
      )
    )
      view.current?.focus();
  }, [hasDialog]);

  const isAtPosition = ({ span }: Misspelling): boolean =>
    spot !== null && span.start <= spot.point && spot.point <= span.end;
  const closeMenu = (hasNewWord = false): void => {
    setSpot(null);
    setAcceptedWords(acceptedWords + Number(hasNewWord));
  };
  return (
    <div className="editing">
      <div ref={host} className="editor" />
      {spot && (
        <WordMenu
          segment={segment}
          target={target}
          language={language}
          spot={spot}
          misspelling={
            misspellings?.text === target.text ? misspellings.misspellings.find(isAtPosition) : undefined
          }
          onClose={closeMenu}
        />
      )}
    </div>
  );
}
