import { Fragment, type JSX, type KeyboardEvent, useMemo, useState } from "react";

import type { ErrorCategory, LanguageInfo, Mistake } from "../backend/types";
import { t } from "../messages";
import { keysOf } from "../shortcuts";
import { covers, lettersOf, marked, withDottedCircle, type Word, wordsOf } from "./spans";
import { categoryKeys, categoryName, SEVERITIES } from "./wording";

interface Props {
  text: string;
  language: LanguageInfo;
  categories: ErrorCategory[];
  errors: Mistake[];
  onChange: (errors: Mistake[]) => void;
}

/** A translation whose words, or the letters and marks of one word, are picked with the arrow keys or the mouse. */
export function SpanMarker({ text, language, categories, errors, onChange }: Props): JSX.Element {
  const words = useMemo(() => wordsOf(text, language.tag), [text, language.tag]);
  const [opened, setOpened] = useState<Word>();
  const units = opened ? lettersOf(opened) : words;
  const [[anchor, head], setPicked] = useState<[number, number]>([0, 0]);
  const first = Math.min(anchor, head);
  const last = Math.max(anchor, head);
  const picked = { start: units[first]?.start ?? 0, end: units[last]?.end ?? 0 };
  // The cursor on one word of an error means all of that error.
  const within = errors.find((error) => !opened && first === last && covers(error, picked));
  const span = within ? { start: within.start, end: within.end } : picked;
  const pick = (index: number, isExtending: boolean): void => {
    // The box for what is missing is picked only on its own.
    const written = units.filter((unit) => unit.text !== "").length;
    const isRange = isExtending && anchor < written;
    const place = Math.max(0, Math.min(index, (isRange ? written : units.length) - 1));
    setPicked([isRange ? anchor : place, place]);
  };
  const pickWord = (index: number, isExtending: boolean): void => {
    if (opened) setPicked([index, index]);
    else pick(index, isExtending);
    setOpened(undefined);
  };
  const toggleLetters = (): void => {
    if (opened) pickWord(words.indexOf(opened), false);
    else if (words[head]?.text) {
      setOpened(words[head]);
      setPicked([0, 0]);
    }
  };
  const change = (at: Pick<Mistake, "start" | "end">, part: Partial<Mistake>): void =>
    onChange(marked(errors, at, part, categories[0] ?? "other"));
  const handleKey = (event: KeyboardEvent): void => {
    const keys = keysOf(event.nativeEvent);
    const forward = language.direction === "rtl" ? -1 : 1;
    const place = { ArrowRight: head + forward, ArrowLeft: head - forward, Home: 0, End: units.length }[
      event.key
    ];
    const category = [...categoryKeys(categories)].find(([, key]) => key === keys)?.[0];
    if (place !== undefined) pick(place, event.shiftKey);
    else if (event.key === " ") toggleLetters();
    else if (keys === "1…9" && /[12]$/.test(event.code))
      change(span, { severity: event.code.endsWith("1") ? "minor" : "major" });
    else if (category !== undefined) change(span, { category });
    else if (keys === "Delete" || keys === "Backspace")
      onChange(errors.filter((error) => !covers(error, span)));
    else return;
    event.preventDefault();
  };
  const severityOf = (unit: Word): string | undefined =>
    errors.find((error) => covers(error, unit))?.severity;
  const quote = ({ start, end }: Mistake): string =>
    withDottedCircle(Array.from(text).slice(start, end).join("")) || t("missing");
  return (
    <div className="marker">
      <p
        className="text"
        data-stop
        tabIndex={0}
        role="application"
        aria-label={t(
          "Translation. The arrow keys pick words, and the space bar opens the letters of a word.",
        )}
        lang={language.tag}
        dir={language.direction}
        onKeyDown={handleKey}
      >
        {words.map((word, index) => (
          <Fragment key={word.start}>
            <span
              className={word.text ? "word" : "word missing"}
              data-picked={opened ? word === opened : first <= index && index <= last}
              data-severity={severityOf(word)}
              onMouseDown={(event) => pickWord(index, event.shiftKey)}
              onMouseEnter={(event) => event.buttons === 1 && !opened && pick(index, true)}
            >
              {word.text || t("missing")}
            </span>
            {word.space}
          </Fragment>
        ))}
        {/* The letters stand apart from their word, which keeps its joined forms. */}
        {opened && (
          <span className="letters">
            {units.map((letter, index) => (
              <span
                key={letter.start}
                data-picked={first <= index && index <= last}
                data-severity={severityOf(letter)}
                onMouseDown={(event) => pick(index, event.shiftKey)}
                onMouseEnter={(event) => event.buttons === 1 && pick(index, true)}
              >
                {withDottedCircle(letter.text)}
              </span>
            ))}
          </span>
        )}
      </p>
      <p
        className="chips"
        aria-live="polite"
        onMouseDown={(event) => event.target instanceof HTMLSelectElement || event.preventDefault()}
      >
        <button tabIndex={-1} className="picking" onClick={() => change(span, { severity: "minor" })}>
          {t("Minor")}
        </button>
        <button tabIndex={-1} className="picking" onClick={() => change(span, { severity: "major" })}>
          {t("Major")}
        </button>
        <button tabIndex={-1} className="picking" aria-pressed={opened !== undefined} onClick={toggleLetters}>
          {t("Part of a word")}
        </button>
        {errors.map((error) => (
          <span key={error.start} className="mistake" data-severity={error.severity}>
            <bdi lang={language.tag}>{quote(error)}</bdi> {SEVERITIES[error.severity]}
            <select
              tabIndex={-1}
              aria-label={t("Category")}
              value={error.category}
              onChange={({ target }) => change(error, { category: target.value })}
            >
              {(error.start === error.end ? [error.category] : categories).map((category) => (
                <option key={category} value={category}>
                  {categoryName(category)}
                </option>
              ))}
            </select>
            <button
              tabIndex={-1}
              className="quiet"
              aria-label={t("Remove this error")}
              onClick={() => onChange(errors.filter((other) => other !== error))}
            >
              ×
            </button>
          </span>
        ))}
      </p>
    </div>
  );
}

export function SpanKeys({ categories }: { categories: ErrorCategory[] }): JSX.Element {
  const keys = [
    ["← →", t("pick, with Shift several")],
    [t("Space"), t("part of a word")],
    ["1", SEVERITIES.minor],
    ["2", SEVERITIES.major],
    ["Del", t("remove")],
    ["Enter", t("go on")],
    ...[...categoryKeys(categories)].map(([category, key]) => [key, categoryName(category)]),
  ];
  return (
    <p className="hint legend">
      {keys.map(([key, does]) => (
        <span key={key}>
          <kbd>{key}</kbd> {does}
        </span>
      ))}
    </p>
  );
}
