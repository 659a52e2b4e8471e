import { type JSX, useRef, useState } from "react";

import { backend } from "../backend/commands";
import type { DocumentInfo, TermSuggestion } from "../backend/types";
import { t } from "../messages";
import { Marked } from "../parts/Marked";
import { Problem } from "../parts/Problem";
import { changeResources } from "../state/resources";

interface Props {
  suggestion: TermSuggestion;
  document: DocumentInfo;
  isPrivate: boolean;
}

/** One suggested term, which can be reworded, given a translation, and added to the glossary. */
export function SuggestedTerm({ suggestion, document: { from, to }, isPrivate }: Props): JSX.Element {
  const { translation } = suggestion;
  const form = useRef<HTMLFormElement>(null);
  const [source, setSource] = useState(suggestion.source);
  const [target, setTarget] = useState(translation?.target ?? "");
  const [stage, setStage] = useState<"open" | "adding" | "added">("open");
  const [error, setError] = useState<string>();
  const add = (): void => {
    setStage("adding");
    setError(undefined);
    form.current?.nextElementSibling?.querySelector<HTMLElement>("[name=target]")?.focus();
    const term = { source, target, note: "", is_forbidden: false };
    changeResources((pair) => backend.addTerm(pair, term, isPrivate)).then(
      () => setStage("added"),
      (failure: unknown) => {
        setStage("open");
        setError(String(failure));
      },
    );
  };
  const isOpen = stage === "open";
  return (
    <form
      ref={form}
      className="suggested-term"
      onSubmit={(event) => {
        event.preventDefault();
        add();
      }}
    >
      <input
        name="source"
        aria-label={t("Term in {language}", { language: from.name })}
        lang={from.tag}
        dir={from.direction}
        readOnly={!isOpen}
        value={source}
        onChange={({ target }) => setSource(target.value)}
      />
      <input
        name="target"
        aria-label={t("{term} in {language}", { term: suggestion.source, language: to.name })}
        placeholder={to.name}
        lang={to.tag}
        dir={to.direction}
        readOnly={!isOpen}
        value={target}
        onChange={({ target }) => setTarget(target.value)}
      />
      <button disabled={!isOpen || source.trim() === "" || target.trim() === ""}>
        {stage === "added" ? t("Added") : t("Add")}
      </button>
      <Marked text={suggestion.example} language={from} spans={[suggestion.span]} />
      <p className="hint">
        {t("In {n, plural, one {# segment} other {# segments}}.", { n: suggestion.count })}{" "}
        {translation?.target === target &&
          t(
            "The memory has this translation in {agreeing, number} of {units, plural, one {# unit} other {# units}}.",
            { agreeing: translation.agreeing_units, units: translation.units },
          )}
      </p>
      {error !== undefined && <Problem message={error} />}
    </form>
  );
}
