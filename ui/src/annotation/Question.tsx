import { type JSX, type KeyboardEvent, useEffect, useRef, useState } from "react";

import type { Judgement, Label, LabelAnswer, LabelItem, Turn } from "../backend/types";
import { t } from "../messages";
import { Marked } from "../parts/Marked";
import { keysOf } from "../shortcuts";
import { digitsOf, type Entry, judgementsOf } from "./answers";
import { SpanKeys, SpanMarker } from "./SpanMarker";
import { MQM_CATEGORIES } from "./wording";

interface Props {
  turn: Turn;
  item: LabelItem;
  undone?: Label;
  onAnswer: (answer: LabelAnswer) => void;
}

/** About how many letters fit in a row of a field for post-editing. */
const LETTERS_A_ROW = 100;
/** How many of the words before a translation are shown above it. */
const PRECEDING_WORDS = 12;

function endOf(text: string): string {
  const words = text.split(" ");
  return words.length > PRECEDING_WORDS ? `… ${words.slice(-PRECEDING_WORDS).join(" ")}` : text;
}

export function Question({ turn: { task, from, to, campaign }, item, undone, onAnswer }: Props): JSX.Element {
  const earlier = undone?.segment === item.segment ? undone : undefined;
  const [entries, setEntries] = useState(() =>
    item.texts.map((text, index): Entry => {
      const old = earlier?.judgements.find((one) => one.text === text);
      const typed = task === "post_edit" ? (old?.post_edit ?? text) : String(old?.score ?? old?.rank ?? "");
      return { text, typed, errors: old?.errors ?? item.prefilled[index] ?? [] };
    }),
  );
  const categories = campaign?.categories ?? MQM_CATEGORIES;
  const [comment, setComment] = useState(earlier?.comment ?? "");
  const [shownAt] = useState(() => performance.now());
  const [incomplete, setIncomplete] = useState<number>();
  const page = useRef<HTMLDivElement>(null);
  const stops = (selector = "[data-stop]"): HTMLElement[] => [
    ...(page.current?.querySelectorAll<HTMLElement>(selector) ?? []),
  ];
  useEffect(() => stops()[0]?.focus(), []);

  const change = (index: number, part: Partial<Entry>): void =>
    setEntries((all) => all.map((entry, at) => (at === index ? { ...entry, ...part } : entry)));
  const send = (judgements: Judgement[]): void =>
    onAnswer({
      segment: item.segment,
      judgements,
      comment,
      milliseconds: Math.round(performance.now() - shownAt),
    });
  const submit = (): void => {
    const judgements = judgementsOf(task, entries);
    if (typeof judgements !== "number") {
      send(judgements);
      return;
    }
    setIncomplete(judgements);
    stops("input[data-stop]")[judgements]?.focus();
  };
  const move = (by: number): HTMLElement | undefined => {
    const next = stops()[stops().findIndex((stop) => stop === document.activeElement) + by];
    next?.focus();
    return next;
  };
  const type = (index: number, value: string): void => {
    const digits = digitsOf(value);
    change(index, { typed: task === "rank" ? digits.slice(-1) : digits.slice(0, 3) });
    if (task === "rank" && digits !== "") move(1);
  };
  const handleKey = (event: KeyboardEvent): void => {
    const isAtStop = stops().includes(event.target as HTMLElement);
    const movesByArrows = isAtStop && task !== "post_edit";
    const actions: Record<string, (() => unknown) | false> = {
      Enter:
        !(event.target instanceof HTMLButtonElement) &&
        (() => (isAtStop && task !== "rank" && move(1)) || submit()),
      "Ctrl+Enter": submit,
      Down: movesByArrows && (() => move(1)),
      Up: movesByArrows && (() => move(-1)),
      Escape: event.target === stops("[name=comment]")[0] && (() => stops()[0]?.focus()),
      "Ctrl+K": !campaign && (() => send([])),
      "Ctrl+M": () => stops("[name=comment]")[0]?.focus(),
    };
    const action = actions[keysOf(event.nativeEvent)];
    if (!action || event.nativeEvent.isComposing) return;
    event.preventDefault();
    action();
  };

  return (
    <div ref={page} className="question" onKeyDown={handleKey}>
      <section className="passage" aria-label={t("Source")}>
        {item.number !== null && <p className="hint">{t("Segment {number}", { number: item.number })}</p>}
        {item.before && <Marked text={item.before} language={from} />}
        <div className="asked">
          <Marked text={item.source} language={from} />
        </div>
        {item.after && <Marked text={item.after} language={from} />}
      </section>
      {item.prefilled.some((errors) => errors.length > 0) && (
        <p className="hint">
          {t(
            "Some errors are marked already by an automatic check, which may be wrong. Remove or change them, and add any others.",
          )}
        </p>
      )}
      {entries.map(({ text, typed, errors }, index) => {
        const letter = String.fromCharCode(65 + index);
        const name =
          task === "rank"
            ? t("Rank of translation {letter}", { letter })
            : t("Score of translation {letter}", { letter });
        const preceding = item.preceding[index];
        return (
          <article key={text} className="offer">
            <strong>{letter}</strong>
            <div>
              {preceding && (
                <p
                  className="text preceding"
                  lang={to.tag}
                  dir={to.direction}
                  title={t("What comes before this translation: {preceding}", { preceding })}
                >
                  {endOf(preceding)}
                </p>
              )}
              {text === "" && <p className="hint">{t("This translation is empty.")}</p>}
              {task === "spans" && (
                <SpanMarker
                  text={text}
                  language={to}
                  categories={categories}
                  errors={errors}
                  onChange={(errors) => change(index, { errors })}
                />
              )}
              {task === "post_edit" && (
                <textarea
                  data-stop
                  className="text"
                  rows={Math.ceil(text.length / LETTERS_A_ROW) + 1}
                  aria-label={t("Translation {letter}", { letter })}
                  lang={to.tag}
                  dir={to.direction}
                  spellCheck={false}
                  value={typed}
                  onChange={({ target }) => change(index, { typed: target.value })}
                />
              )}
              {(task === "score" || task === "rank") && <Marked text={text} language={to} />}
            </div>
            {task !== "post_edit" && (
              <div className="value">
                <input
                  data-stop
                  aria-label={name}
                  aria-invalid={incomplete === index && typeof judgementsOf(task, entries) === "number"}
                  inputMode="numeric"
                  placeholder={task === "rank" ? t("Rank") : "0–100"}
                  value={typed}
                  onFocus={({ target }) => target.select()}
                  onChange={({ target }) => type(index, target.value)}
                />
                {task !== "rank" && (
                  <input
                    type="range"
                    tabIndex={-1}
                    aria-label={name}
                    max={100}
                    data-unset={typed === ""}
                    value={typed || 50}
                    onChange={({ target }) => change(index, { typed: target.value })}
                  />
                )}
              </div>
            )}
          </article>
        );
      })}
      {incomplete !== undefined && typeof judgementsOf(task, entries) === "number" && (
        <p className="warning" role="alert">
          {task === "rank"
            ? t("Give the best translation the rank 1.")
            : t("Each translation needs a score from 0 to 100.")}
        </p>
      )}
      {task === "spans" && <SpanKeys categories={categories} />}
      <footer className="inline">
        <input
          name="comment"
          aria-label={t("Comment")}
          placeholder={t("Comment (Ctrl+M)")}
          dir="auto"
          value={comment}
          onChange={({ target }) => setComment(target.value)}
        />
        {!campaign && (
          <button onClick={() => send([])}>
            {t("Skip")} <kbd>Ctrl+K</kbd>
          </button>
        )}
        <button className="primary" title={t("Enter after the last, or Ctrl+Enter")} onClick={submit}>
          {t("Save and go on")}
        </button>
      </footer>
    </div>
  );
}
