import type { JSX } from "react";

import type { Import } from "../backend/commands";
import type { Resource } from "../backend/types";
import { fileName } from "../parts/wording";
import { attempt } from "../state/notices";
import { chooseResourceFiles } from "../state/resources";
import { useWork } from "../state/work";

/** Where new files go, what comes with them, and the columns of a table. */
export function FileFields({
  source,
  onChange,
}: {
  source: Import;
  onChange: (source: Import) => void;
}): JSX.Element {
  const hasProject = useWork((work) => work.opened !== null);
  const { columns } = source;
  const picker = (resource: Resource, field: "memories" | "glossaries"): JSX.Element => (
    <div className="inline">
      <button
        type="button"
        onClick={() =>
          attempt(chooseResourceFiles(resource).then((paths) => onChange({ ...source, [field]: paths })))
        }
      >
        With a {resource}
      </button>
      <bdi className="hint">{source[field].map(fileName).join(", ")}</bdi>
    </div>
  );
  return (
    <>
      {source.paths.every((path) => /\.[ct]sv$/i.test(path)) && !source.lines && (
        <div className="columns">
          <label>
            Columns to translate
            <input
              placeholder="Names or numbers, with commas"
              onChange={({ target }) =>
                onChange({
                  ...source,
                  columns: {
                    ...columns,
                    sources: target.value.split(",").filter((name) => name.trim() !== ""),
                  },
                })
              }
            />
          </label>
          <label>
            Into the column
            <input
              placeholder="In their place"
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
      {hasProject && (
        <label className="check">
          <input
            type="checkbox"
            checked={source.joins_project}
            onChange={({ target }) => onChange({ ...source, joins_project: target.checked })}
          />
          Add to the open project
        </label>
      )}
    </>
  );
}
