import type { JSX } from "react";

import type { Intake, Resource } from "../backend/types";
import { t } from "../messages";
import { fileName } from "../parts/wording";
import { runInBackground } from "../state/notices";
import { chooseResourceFiles } from "../state/resources";
import { EncodingField } from "./EncodingField";

function listed(typed: string): string[] {
  return typed.split(",").filter((name) => name.trim() !== "");
}

/** What comes with new files, the columns of a table, and the encoding of a file that does not say it. */
export function FileFields({
  source,
  onChange,
}: {
  source: Intake;
  onChange: (source: Intake) => void;
}): JSX.Element {
  const { columns } = source;
  const picker = (resource: Resource, field: "memories" | "glossaries"): JSX.Element => (
    <div className="inline">
      <button
        type="button"
        onClick={() =>
          runInBackground(
            chooseResourceFiles(resource).then((paths) => onChange({ ...source, [field]: paths })),
          )
        }
      >
        {resource === "memory" ? t("With a memory") : t("With a glossary")}
      </button>
      <bdi className="hint">{source[field].map(fileName).join(", ")}</bdi>
    </div>
  );
  const isWorkbook = source.paths.every((path) => /\.(xl[st][xm]|o[dt]s)$/i.test(path));
  return (
    <>
      {isWorkbook && (
        <label>
          {t("Sheets to translate")}
          <input
            placeholder={t("All that are not hidden, or their names with commas")}
            onChange={({ target }) =>
              onChange({ ...source, columns: { ...columns, sheets: listed(target.value) } })
            }
          />
        </label>
      )}
      {source.paths.every((path) => /\.([ct]sv|xl[st][xm])$/i.test(path)) && !source.lines && (
        <div className="columns">
          <label>
            {t("Columns to translate")}
            <input
              placeholder={
                isWorkbook ? t("Names or letters, with commas") : t("Names or numbers, with commas")
              }
              onChange={({ target }) =>
                onChange({
                  ...source,
                  columns: {
                    ...columns,
                    sources: listed(target.value),
                  },
                })
              }
            />
          </label>
          <label>
            {t("Into the column")}
            <input
              placeholder={t("In their place")}
              onChange={({ target }) =>
                onChange({ ...source, columns: { ...columns, target: target.value.trim() || null } })
              }
            />
          </label>
        </div>
      )}
      <div className="columns">
        {picker("memory", "memories")}
        {picker("glossary", "glossaries")}
      </div>
      {[...new Set([...source.paths, ...source.memories, ...source.glossaries])].map((path) => (
        <EncodingField
          key={path}
          path={path}
          encoding={source.encodings[path]}
          onChange={(encoding) =>
            onChange({ ...source, encodings: { ...source.encodings, [path]: encoding } })
          }
        />
      ))}
    </>
  );
}
