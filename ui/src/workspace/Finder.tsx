import { X } from "lucide-react";
import { type JSX, type KeyboardEvent, useState } from "react";
import { flushSync } from "react-dom";

import type { Query, Side } from "../backend/types";
import { focusEditor } from "../editor/handle";
import { t } from "../messages";
import { IconButton } from "../parts/IconButton";
import { sentence } from "../parts/wording";
import { review, step } from "../state/editing";
import { replaceFound } from "../state/segments";
import { useWorkspace } from "../state/workspace";

const SIDES: Record<Side, string> = { both: t("Both sides"), source: t("Source"), target: t("Translation") };

export function openFinder(field: "find" | "replacement"): void {
  flushSync(() => useWorkspace.setState({ isFinding: true }));
  const isEmpty = useWorkspace.getState().review.query.text === "";
  const input = document.querySelector<HTMLInputElement>(`.finder [name=${isEmpty ? "find" : field}]`);
  input?.focus();
  input?.select();
}

/** The search bar. The grid shows only the segments that have its text. */
export function Finder(): JSX.Element {
  const applied = useWorkspace((workspace) => workspace.review.query);
  // A pattern that is not valid stays in the bar alone, so that the grid goes on working.
  const [refused, setRefused] = useState<{ query: Query; cause: string } | null>(null);
  const query = refused?.query ?? applied;
  const [replacement, setReplacement] = useState("");
  const change = (how: Partial<Query>): void => {
    const next = { ...query, ...how };
    setRefused(null);
    review({ query: next }).catch((error: unknown) => {
      const shown = useWorkspace.getState().review;
      if (shown.query !== next) return;
      flushSync(() => setRefused({ query: next, cause: sentence(String(error)) }));
      useWorkspace.setState({ review: { ...shown, query: { ...next, text: "" } } });
    });
  };
  const close = (): void => {
    change({ text: "" });
    useWorkspace.setState({ isFinding: false });
    focusEditor();
  };
  const onEnter = (act: (event: KeyboardEvent) => void) => (event: KeyboardEvent) => {
    if (event.key === "Enter" && !event.nativeEvent.isComposing) act(event);
  };
  const canReplace = applied.text !== "" && query.side !== "source";
  const replaceHere = (): void => {
    replaceFound("here", replacement);
    step(1);
  };
  return (
    <div className="finder" role="search" onKeyDown={({ key }) => key === "Escape" && close()}>
      <input
        name="find"
        aria-label={t("Find")}
        placeholder={t("Find")}
        dir="auto"
        aria-invalid={refused !== null}
        value={query.text}
        onChange={({ target }) => change({ text: target.value })}
        onKeyDown={onEnter(({ shiftKey }) => step(shiftKey ? -1 : 1))}
      />
      <select
        aria-label={t("Where")}
        value={query.side}
        onChange={({ target }) => change({ side: target.value as Side })}
      >
        {Object.entries(SIDES).map(([side, name]) => (
          <option key={side} value={side}>
            {name}
          </option>
        ))}
      </select>
      <label className="check">
        <input
          type="checkbox"
          checked={query.minds_case}
          onChange={({ target }) => change({ minds_case: target.checked })}
        />
        {t("Case")}
      </label>
      <label className="check">
        <input
          type="checkbox"
          checked={query.is_whole_word}
          onChange={({ target }) => change({ is_whole_word: target.checked })}
        />
        {t("Whole words")}
      </label>
      <label
        className="check"
        title={t("A regular expression. In the replacement, $1 stands for its first group")}
      >
        <input
          type="checkbox"
          name="regex"
          checked={query.is_regex}
          onChange={({ target }) => change({ is_regex: target.checked })}
        />
        {t("Regex")}
      </label>
      <input
        name="replacement"
        aria-label={t("Replace with")}
        placeholder={t("Replace with")}
        dir="auto"
        value={replacement}
        onChange={({ target }) => setReplacement(target.value)}
        onKeyDown={onEnter(() => canReplace && replaceHere())}
      />
      <button disabled={!canReplace} onClick={replaceHere}>
        {t("Replace")}
      </button>
      <button
        disabled={!canReplace}
        title={t("In every translation of this file, whatever the filter")}
        onClick={() => replaceFound("everywhere", replacement)}
      >
        {t("Replace all")}
      </button>
      <IconButton icon={X} label={t("Close the search")} keys="Esc" onClick={close} />
      {refused && (
        <p className="refusal" role="alert">
          {refused.cause}
        </p>
      )}
    </div>
  );
}
