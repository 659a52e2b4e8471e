// What annotators found wrong in each system: the errors that they marked, and the edits that they made.

import type { JSX } from "react";

import type { SystemEdits, SystemErrors } from "../backend/types";
import { t } from "../messages";
import { figure } from "./figures";
import { SystemName } from "./Ranking";
import { categoryName } from "./wording";

const NONE = { major: 0, minor: 0 };

function counts({ major, minor }: { major: number; minor: number }): string {
  return t("{major, number} / {minor, number}", { major, minor });
}

export function ErrorCounts({ systems }: { systems: SystemErrors[] }): JSX.Element | null {
  const [first] = systems;
  if (!first) return null;
  const row = (name: string, cell: (system: SystemErrors) => string, key = name): JSX.Element => (
    <tr key={key}>
      <th>
        <bdi>{name}</bdi>
      </th>
      {systems.map((system) => (
        <td key={system.system}>{cell(system)}</td>
      ))}
    </tr>
  );
  return (
    <section className="error-counts" aria-label={t("Errors")}>
      <h2>{t("Errors")}</h2>
      <div className="wide">
        <table className="figures">
          <thead>
            <tr>
              <th>{t("Major / minor")}</th>
              {systems.map(({ system }) => (
                <th key={system}>
                  <SystemName name={system} />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {first.categories.map(({ category }, index) =>
              row(categoryName(category), ({ categories }) => counts(categories[index] ?? NONE), category),
            )}
          </tbody>
          <tbody className="totals">
            {row(t("All categories"), counts)}
            {row(t("Translations judged"), ({ judgements }) => figure(judgements, 0))}
          </tbody>
        </table>
      </div>
      <p className="hint">{t("An error that two annotators marked counts twice.")}</p>
    </section>
  );
}

export function EditRates({ systems }: { systems: SystemEdits[] }): JSX.Element | null {
  if (systems.length === 0) return null;
  return (
    <section aria-label={t("Post-editing")}>
      <h2>{t("Post-editing")}</h2>
      <table className="figures">
        <thead>
          <tr>
            <th>{t("System")}</th>
            <th>{t("HTER")}</th>
            <th>{t("chrF")}</th>
            <th>{t("Left unchanged")}</th>
          </tr>
        </thead>
        <tbody>
          {systems.map(({ system, hter, chrf, unchanged, post_edits }) => (
            <tr key={system}>
              <th>
                <SystemName name={system} />
              </th>
              <td>{figure(hter, 1)}</td>
              <td>{figure(chrf, 1)}</td>
              <td>{t("{part, number} of {whole, number}", { part: unchanged, whole: post_edits })}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p className="hint">
        {t(
          "HTER is the number of edits per 100 words of the whole text. chrF, from 0 to 100, is how much of the spelling was kept.",
        )}
      </p>
    </section>
  );
}
