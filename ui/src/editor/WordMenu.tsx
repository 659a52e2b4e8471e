import { type JSX, type KeyboardEvent, useCallback, useEffect, useRef } from "react";

import { backend } from "../backend/commands";
import type { LanguageInfo, Misspelling, Segment, TaggedText } from "../backend/types";
import { useQuery } from "../backend/useQuery";
import { differences, take } from "../ensemble/spans";
import { interfaceDirection, t } from "../messages";
import { shortName } from "../parts/wording";
import { replace } from "../state/editing";
import { runInBackground } from "../state/notices";
import { focusEditor } from "./handle";

/** A place in the translation, in code points, and in pixels from the editor's corner. */
export interface MenuPosition {
  point: number;
  left: number;
  top: number;
  /** Whether a key opened the menu, which then takes the focus. */
  isByKey: boolean;
}

interface Props {
  segment: Segment;
  target: TaggedText;
  language: LanguageInfo;
  spot: MenuPosition;
  misspelling: Misspelling | undefined;
  onClose: (hasNewWord?: boolean) => void;
}

interface Alternative {
  text: string;
  from: string;
  result: TaggedText;
}

async function alternatives(segment: Segment, target: TaggedText, point: number): Promise<Alternative[]> {
  const found = new Map<string, Alternative>();
  const last = Array.from(target.text).length - 1;
  for (const candidate of (await backend.trace(segment.id))?.candidates ?? []) {
    const isHere = ({ start, end }: { start: number; end: number }): boolean =>
      start <= point && Math.min(point, last) < end;
    const run = differences(target.text, candidate.text).find(({ replaces }) => replaces && isHere(replaces));
    if (!run?.replaces) continue;
    const text = run.text.trim();
    const from = [found.get(text)?.from ?? [], shortName(candidate.arm)].flat().join(", ");
    found.set(text, { text, from, result: take(target, run.replaces, run.text) });
  }
  return [...found.values()];
}

function respelled(
  { text, tags }: TaggedText,
  { span: { start, end } }: Misspelling,
  word: string,
): TaggedText {
  const letters = Array.from(text);
  const growth = Array.from(word).length - (end - start);
  const moved = (at: number): number => (at <= start ? at : Math.max(at, end) + growth);
  return {
    text: letters.toSpliced(start, end - start, word).join(""),
    tags: tags.map((tag) => ({ ...tag, at: moved(tag.at) })),
  };
}

/** What the dictionary and the other arms have for a word. */
export function WordMenu({
  segment,
  target,
  language,
  spot,
  misspelling,
  onClose,
}: Props): JSX.Element | null {
  const load = useCallback(async () => {
    const spellings =
      misspelling?.check === "spelling"
        ? await backend.suggestions(language.tag, misspelling.word)
        : (misspelling?.spellings ?? []);
    const corrections = misspelling
      ? spellings.map((text) => ({
          text,
          from: misspelling.check === "spelling" ? t("spelling") : t("tones"),
          result: respelled(target, misspelling, text),
        }))
      : [];
    return [...corrections, ...(await alternatives(segment, target, spot.point))];
  }, [segment, target, language, spot, misspelling]);
  const { value: options, isStale } = useQuery(load);
  const menu = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (spot.isByKey) menu.current?.querySelector("button")?.focus();
  }, [spot, options]);
  if (isStale || !options || (options.length === 0 && !misspelling && !spot.isByKey)) return null;

  const close = (hasNewWord = false): void => {
    onClose(hasNewWord);
    focusEditor();
  };
  const handleKey = (event: KeyboardEvent): void => {
    const next = {
      ArrowDown: document.activeElement?.nextElementSibling,
      ArrowUp: document.activeElement?.previousElementSibling,
    }[event.key];
    if (next instanceof HTMLElement) next.focus();
    if (event.key === "Escape") close();
    if (event.key.startsWith("Arrow")) event.preventDefault();
  };
  return (
    <div
      ref={menu}
      className="word-menu"
      role="menu"
      aria-label={t("Alternatives")}
      dir={interfaceDirection()}
      style={{ left: `min(${spot.left}px, 100% - 240px)`, top: spot.top }}
      onKeyDown={handleKey}
    >
      {options.map(({ text, from, result }) => (
        <button
          key={`${from} ${text}`}
          role="menuitem"
          onClick={() => {
            replace(result, segment.arm);
            close();
          }}
        >
          <bdi lang={language.tag}>{text === "" ? t("(nothing)") : text}</bdi>
          <span className="hint">{from}</span>
        </button>
      ))}
      {misspelling && (
        <button
          role="menuitem"
          onClick={() =>
            runInBackground(backend.acceptWord(language.tag, misspelling.word).then(() => close(true)))
          }
        >
          {t("Accept this spelling")}
        </button>
      )}
      {options.length === 0 && !misspelling && (
        <span className="hint">{t("No model has other words here.")}</span>
      )}
    </div>
  );
}
