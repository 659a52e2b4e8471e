// What the current draft has learned, and the newer draft that waits for it.
import type { JSX, MouseEvent } from "react";

import type { Borrowing, DocumentInfo, Learned, Segment } from "../backend/types";
import { focusEditor } from "../editor/handle";
import { interfaceDirection, interfaceLanguage, t } from "../messages";
import { SegmentText } from "../parts/SegmentText";
import { goTo } from "../state/editing";
import { takeNewerDraft } from "../state/learning";
import { takePlainDraft } from "../state/segments";

interface Props {
  segment: Segment;
  learned: Learned;
  document: DocumentInfo;
  /** The key of the earlier translation that is open. */
  shown: number | null;
  onShow: (key: number | null) => void;
}

function wordsOf({ target }: Segment, { span }: Borrowing): string {
  return Array.from(target.text).slice(span.start, span.end).join("");
}

/** The key of the earlier translation that a click on some marked words asks for. */
export function originOf(segment: Segment, clicked: Element): number | undefined {
  const words = clicked.closest(".learned")?.textContent.trim();
  if (!words) return undefined;
  const borrowings = segment.learned?.borrowings ?? [];
  const isClicked = (one: Borrowing): boolean => wordsOf(segment, one).includes(words);
  return (borrowings.find(isClicked) ?? borrowings[0])?.precedent.key;
}

/** Runs `action` without the row taking the click for its own. */
function only(action: () => void): (event: MouseEvent) => void {
  return (event) => {
    event.stopPropagation();
    action();
    focusEditor();
  };
}

export function Learning({ segment, learned, document, shown, onShow }: Props): JSX.Element {
  if (learned.newer) {
    return (
      <div className="learning newer" dir={interfaceDirection()} lang={interfaceLanguage()}>
        <p className="hint">
          {learned.plain
            ? t("A newer draft has learned from your last change.")
            : t("A newer draft is ready.")}
          <button className="quiet" onClick={only(() => takeNewerDraft(segment))}>
            {t("Take it")} <kbd>Alt+Enter</kbd>
          </button>
        </p>
        <SegmentText content={learned.newer} language={document.to} placeholders={segment.placeholders} />
      </div>
    );
  }
  const origins = [...new Map(learned.borrowings.map((one) => [one.precedent.key, one])).values()];
  const open = origins.find(({ precedent }) => precedent.key === shown);
  const number = open?.number ?? null;
  return (
    <div className="learning" dir={interfaceDirection()} lang={interfaceLanguage()}>
      <p className="hint">
        {origins.length > 0 ? t("Learned from") : t("Follows your earlier translations.")}
        {origins.map(({ precedent: { key, origin }, number }) => (
          <button
            key={key}
            className="quiet"
            aria-expanded={key === shown}
            onClick={only(() => onShow(key === shown ? null : key))}
          >
            <bdi>{number === null ? origin : t("segment {number}", { number })}</bdi>
          </button>
        ))}
        <button className="quiet plain" onClick={only(takePlainDraft)}>
          {t("Plain draft")} <kbd>Alt+0</kbd>
        </button>
      </p>
      {open && (
        <div className="precedent">
          <SegmentText content={open.precedent.source} language={document.from} />
          <SegmentText content={open.precedent.target} language={document.to} />
          {number !== null && (
            <button className="quiet" onClick={only(() => goTo(number - 1))}>
              {t("Go to segment {number}", { number })}
            </button>
          )}
        </div>
      )}
    </div>
  );
}
