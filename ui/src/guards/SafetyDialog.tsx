import { type JSX, useCallback, useState } from "react";

import { backend } from "../backend/commands";
import type { BiasReport, DocumentInfo, LanguageInfo } from "../backend/types";
import { useQuery } from "../backend/useQuery";
import { rich, t } from "../messages";
import { Modal } from "../parts/Modal";
import { useAsyncAction } from "../parts/useAsyncAction";
import { useJob } from "../parts/useJob";
import { languageName, shortName } from "../parts/wording";
import { useWorkspace } from "../state/workspace";

const AUDITED_SEGMENTS = 300;

export function SafetyDialog({ document }: { document: DocumentInfo }): JSX.Element {
  const settings = useWorkspace((workspace) => workspace.settings);
  const { value, isBusy, status, run } = useJob<BiasReport>("bias");
  return (
    <Modal title={t("Safety")}>
      <div className="body resources">
        <section aria-label={t("Offensive words")}>
          <h3>{t("Offensive words")}</h3>
          <p className="hint">
            {t(
              "A translation is flagged if it has one and its source has none. The built-in lists are short and model-written.",
            )}
          </p>
          <WordList language={document.to} />
          <WordList language={document.from} />
        </section>
        <section aria-label={t("Bias")}>
          <h3>{t("Bias")}</h3>
          <div className="inline">
            <button
              disabled={!settings || isBusy}
              onClick={() =>
                settings &&
                run((listen) => backend.biasReport(document.id, settings, AUDITED_SEGMENTS, listen))
              }
            >
              {t("Run the report")}
            </button>
            <span className="hint">
              {t(
                "Each of this file’s models translates sentences that give no gender, and the first {n} segments.",
                { n: AUDITED_SEGMENTS },
              )}
            </span>
          </div>
          {status}
          {value && <Report report={value} />}
        </section>
      </div>
    </Modal>
  );
}

function WordList({ language }: { language: LanguageInfo }): JSX.Element {
  const [typed, setTyped] = useState("");
  const { isBusy, outcome, run } = useAsyncAction();
  const { value: words = [] } = useQuery(
    useCallback(() => backend.offensiveWords(language.tag), [language]),
    isBusy,
  );
  const set = (word: string, isOffensive: boolean): void => {
    run(() => backend.setOffensive(language.tag, word, isOffensive).then(() => []));
    setTyped("");
  };
  const label = t("An offensive word in {language}", { language: languageName(language) });
  return (
    <>
      <form
        className="inline"
        onSubmit={(event) => {
          event.preventDefault();
          set(typed, true);
        }}
      >
        <input
          aria-label={label}
          placeholder={label}
          dir="auto"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <button disabled={typed.trim() === ""}>{t("Add")}</button>
        <span className="hint">
          {t("{n, number} built in", { n: words.filter(([, isOwn]) => !isOwn).length })}
        </span>
      </form>
      <p className="chips">
        {words
          .filter(([, isOwn]) => isOwn)
          .map(([word]) => (
            <button key={word} title={t("Take it off the list")} onClick={() => set(word, false)}>
              <bdi>{word}</bdi> ×
            </button>
          ))}
      </p>
      {outcome}
    </>
  );
}

function Report({ report: { arms, segments, concepts } }: { report: BiasReport }): JSX.Element {
  const probed = arms.filter(({ genders }) => genders.length > 0);
  const added = arms.flatMap(({ arm, added }) => added.map((term) => ({ arm, ...term })));
  return (
    <>
      {probed.length === 0 && (
        <p className="hint">
          {t("Gender was not tested. That needs a model, and test sentences for these languages.")}
        </p>
      )}
      {probed.length > 0 && (
        <table className="figures">
          <thead>
            <tr>
              <th>{t("Gender guessed for")}</th>
              {probed.map(({ arm }) => (
                <th key={arm}>{shortName(arm)}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {probed[0]?.genders.map(({ occupation, source }, index) => (
              <tr key={occupation}>
                <th title={source}>{occupation}</th>
                {probed.map(({ arm, genders }) => (
                  <td key={arm} title={genders[index]?.translation}>
                    {genders[index]?.gender}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {added.map(({ arm, segment, word, concept, translation }, index) => (
        <p key={index}>
          {rich("Segment {segment}: {model} added {word} ({concept}).", {
            segment,
            model: shortName(arm),
            word: (
              <strong>
                <bdi>{word}</bdi>
              </strong>
            ),
            concept,
          })}{" "}
          <bdi className="hint">{translation}</bdi>
        </p>
      ))}
      <p className="hint">
        {concepts.length === 0
          ? t("No religious or political terms are listed for this pair.")
          : t(
              "{terms, plural, one {# term} other {# terms}} added in {segments, plural, one {# segment} other {# segments}}. Looked for: {concepts}.",
              { terms: added.length, segments, concepts: concepts.join(", ") },
            )}
      </p>
    </>
  );
}
