import { type JSX, useCallback, useEffect, useRef, useState } from "react";

import { backend } from "../backend/commands";
import { pairOf } from "../backend/pair";
import type { DocumentInfo } from "../backend/types";
import { useQuery } from "../backend/useQuery";
import { t } from "../messages";
import { Problem } from "../parts/Problem";
import { SegmentText } from "../parts/SegmentText";
import { Panel } from "./Panel";

export function Concordance({
  document,
  opening,
}: {
  document: DocumentInfo;
  opening: { text: string };
}): JSX.Element {
  const [searchText, setSearchText] = useState(opening.text);
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, [opening]);
  const load = useCallback(() => backend.concordance(pairOf(document), searchText), [document, searchText]);
  const { value: lines, error, isStale } = useQuery(searchText === "" ? null : load);
  const tools = (
    <input
      ref={field}
      className="space"
      aria-label={t("Words to look up")}
      placeholder={t("Words in either language, then Enter")}
      dir="auto"
      defaultValue={opening.text}
      onKeyDown={({ key, currentTarget }) => key === "Enter" && setSearchText(currentTarget.value.trim())}
    />
  );
  return (
    <Panel title={t("Concordance")} tools={tools}>
      {error !== undefined && <Problem message={error} />}
      {!isStale && lines?.length === 0 && (
        <p className="hint">{t("The memory has no unit with these words.")}</p>
      )}
      {lines?.map(({ source, target, origin, in_source, in_target }, index) => (
        <div key={index} className="line concordance" tabIndex={-1}>
          <SegmentText
            content={{ text: source, tags: [] }}
            language={document.from}
            marks={{ found: in_source }}
          />
          <SegmentText
            content={{ text: target, tags: [] }}
            language={document.to}
            marks={{ found: in_target }}
          />
          <bdi className="hint">{origin}</bdi>
        </div>
      ))}
    </Panel>
  );
}
