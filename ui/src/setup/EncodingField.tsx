import { type JSX, useCallback } from "react";

import { backend } from "../backend/commands";
import { useQuery } from "../backend/useQuery";
import { rich, t } from "../messages";
import { fileName } from "../parts/wording";

interface Props {
  path: string;
  encoding: string | undefined;
  onChange: (encoding: string) => void;
}

/** Asks for the encoding of a file that is not UTF-8, and shows how the file reads in it. Other files get no field. */
export function EncodingField({ path, encoding, onChange }: Props): JSX.Element | null {
  const { value: previews = [] } = useQuery(useCallback(() => backend.previewEncodings(path), [path]));
  if (previews.length === 0) return null;
  const chosen = previews.find(({ name }) => name === encoding);
  return (
    <div className="encoding">
      <label>
        <span>
          {rich("{file} is in an older encoding. Choose the one in which its text looks right", {
            file: <bdi>{fileName(path)}</bdi>,
          })}
        </span>
        <select
          name="Encoding"
          required
          value={encoding ?? ""}
          onChange={({ target }) => onChange(target.value)}
        >
          <option value="" disabled>
            {t("Choose an encoding")}
          </option>
          {previews.map(({ name, usage, lines }) => (
            <option key={name} value={name}>
              {`${usage} (${name}): ${(lines[0] ?? "").slice(0, 45)}`}
            </option>
          ))}
        </select>
      </label>
      <div role="status" aria-label={t("Preview")}>
        {chosen?.lines.map((line, index) => (
          <p key={index} dir="auto">
            {line}
          </p>
        ))}
      </div>
    </div>
  );
}
