import { type JSX, useCallback, useState } from "react";

import { backend } from "../backend/commands";
import { useQuery } from "../backend/useQuery";
import { t } from "../messages";
import { languageName } from "../parts/wording";
import { useStartup } from "../state/app";

const OTHER = "other";

interface Props {
  /** The field’s name in the form, which does not change with the window’s language. */
  name?: string;
  label: string;
  tag: string;
  /** Whether a blank tag may be chosen. */
  mayBeAny?: boolean;
  onChange: (tag: string) => void;
}

export function LanguageField({ name, label, tag, mayBeAny = false, onChange }: Props): JSX.Element {
  const { languages } = useStartup();
  const [isTyped, setIsTyped] = useState(tag !== "" && !languages.some((language) => language.tag === tag));
  const typed = useQuery(useCallback(async () => (tag === "" ? undefined : backend.language(tag)), [tag]));
  const options = (areVariants: boolean): JSX.Element[] =>
    languages
      .filter((language) => language.tag.includes("-") === areVariants)
      .map((language) => (
        <option key={language.tag} value={language.tag}>
          {languageName(language)}
        </option>
      ));
  const choose = (choice: string): void => {
    setIsTyped(choice === OTHER);
    onChange(choice === OTHER ? "" : choice);
  };
  return (
    <div className="field">
      <label>
        {label}
        <select name={name} value={isTyped ? OTHER : tag} onChange={({ target }) => choose(target.value)}>
          <option value="" disabled={!mayBeAny}>
            {mayBeAny ? t("Any language") : t("Choose a language")}
          </option>
          {options(false)}
          <optgroup label={t("Regional variants")}>{options(true)}</optgroup>
          <option value={OTHER}>{t("Another language…")}</option>
        </select>
      </label>
      {isTyped && (
        <>
          <input
            aria-label={t("{field}: language tag", { field: label })}
            placeholder={t("A tag such as es or zh-Hant")}
            value={tag}
            onChange={({ target }) => onChange(target.value)}
          />
          <span className="hint">{typed.value && languageName(typed.value)}</span>
        </>
      )}
    </div>
  );
}
