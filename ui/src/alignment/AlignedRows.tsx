import { useVirtualizer } from "@tanstack/react-virtual";
import { type JSX, type KeyboardEvent, useEffect, useLayoutEffect, useRef } from "react";

import type { AlignedRow, AlignmentDoubt, LanguageInfo } from "../backend/types";
import { t } from "../messages";
import { isDoubtful, isPair, rewrite, type Side } from "./rows";
import { correct, type Review, select } from "./state";

const TYPICAL_ROW_PIXELS = 68;
/** The margin that keeps the current row's neighbours in sight. */
const CONTEXT_PIXELS = 120;
const STEPS: Partial<Record<string, number>> = { ArrowUp: -1, ArrowDown: 1 };

const DOUBTS: Record<AlignmentDoubt, string> = {
  unsure: t("Doubtful"),
  numbers: t("The numbers differ"),
  untranslated: t("Not translated"),
  rearranged: t("Accept it if it is right"),
};

/** The rows of an alignment. The sentences of the current one can be edited. */
export function AlignedRows({ review: { alignment, from, to, current } }: { review: Review }): JSX.Element {
  const { rows, encoder } = alignment;
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => TYPICAL_ROW_PIXELS,
    overscan: 8,
    scrollPaddingStart: CONTEXT_PIXELS,
    scrollPaddingEnd: CONTEXT_PIXELS,
  });
  useEffect(() => list.scrollToIndex(current), [list, current]);
  const step = (event: KeyboardEvent): void => {
    const distance = STEPS[event.key];
    if (distance === undefined || event.target !== event.currentTarget) return;
    event.preventDefault();
    if (rows[current + distance]) select(current + distance);
  };
  return (
    <div className="aligned-rows">
      <div className="aligned heading">
        <span />
        <span>{from.name}</span>
        <span>{to.name}</span>
        <span title={t("How likely each pair is to be right, going by the model {encoder}", { encoder })}>
          {t("Confidence")}
        </span>
      </div>
      <div
        className="aligned-scroller"
        ref={scroller}
        role="group"
        aria-label={t("Pairs")}
        tabIndex={0}
        data-first
        onKeyDown={step}
      >
        <div style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ index, key, start }) => {
            const row = rows[index];
            if (!row) return null;
            const isCurrent = index === current;
            return (
              <div
                key={key}
                ref={list.measureElement}
                className="aligned"
                style={{ top: start }}
                data-index={index}
                data-doubtful={isDoubtful(row) || undefined}
                aria-current={isCurrent}
                onClick={() => select(index)}
              >
                <span className="hint">{index + 1}</span>
                <Sentences row={row} side="sources" language={from} isEditable={isCurrent} />
                <Sentences row={row} side="targets" language={to} isEditable={isCurrent} />
                <Verdict row={row} />
              </div>
            );
          })}
        </div>
      </div>
    </div>
  );
}

function Verdict({ row }: { row: AlignedRow }): JSX.Element {
  if (!isPair(row)) return <span className="hint">{t("No partner")}</span>;
  return (
    <span className="verdict">
      {row.confidence !== null && <span>{Math.floor(100 * row.confidence)}%</span>}
      {row.doubt !== null && <strong>{DOUBTS[row.doubt]}</strong>}
      {row.doubt === null && row.confidence === null && <span>{t("Checked")}</span>}
    </span>
  );
}

interface SentencesProps {
  row: AlignedRow;
  side: Side;
  language: LanguageInfo;
  isEditable: boolean;
}

function Sentences({ row, side, language, isEditable }: SentencesProps): JSX.Element {
  const sentences = isEditable && row[side].length === 0 ? [""] : row[side];
  return (
    <div className="sentences">
      {sentences.map((text, index) =>
        isEditable ? (
          <SentenceField key={index} side={side} index={index} text={text} language={language} />
        ) : (
          <p key={index} className="text" lang={language.tag} dir={language.direction}>
            {text}
          </p>
        ),
      )}
    </div>
  );
}

interface SentenceFieldProps {
  side: Side;
  index: number;
  text: string;
  language: LanguageInfo;
}

/** A sentence to edit, as tall as its text. Enter cuts it in two at the caret. */
function SentenceField({ side, index, text, language }: SentenceFieldProps): JSX.Element {
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (!field.current) return;
    field.current.style.height = "0";
    field.current.style.height = `${field.current.scrollHeight}px`;
  }, [text]);
  const cut = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
    event.preventDefault();
    const at = event.currentTarget.selectionStart;
    const halves = [text.slice(0, at).trim(), text.slice(at).trim()];
    if (!halves.includes("")) correct(rewrite(side, index, halves));
  };
  return (
    <textarea
      ref={field}
      className="text"
      aria-label={t("{language}, sentence {number}", { language: language.name, number: index + 1 })}
      title={t("Enter cuts the sentence in two")}
      lang={language.tag}
      dir={language.direction}
      spellCheck={false}
      value={text}
      onChange={({ target }) => correct(rewrite(side, index, [target.value]), true)}
      onKeyDown={cut}
    />
  );
}
