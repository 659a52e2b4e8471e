import type { JSX } from "react";

import type { DocumentInfo, TextSpan } from "../backend/types";
import { t } from "../messages";
import { alignedWords } from "./words";

interface Props {
  source: string;
  target: string;
  links: [TextSpan, TextSpan][];
  document: DocumentInfo;
}

export function Alignment({ source, target, links, document: { from, to } }: Props): JSX.Element {
  return (
    <section aria-label={t("Word alignment")}>
      <h3>{t("Word alignment")}</h3>
      {links.length === 0 ? (
        <p className="hint">
          {t("Once the segment has a translation, its words appear under those of the source.")}
        </p>
      ) : (
        <dl className="gloss" dir={from.direction}>
          {alignedWords(source, target, links).map(({ text, partners }, index) => (
            <div key={index}>
              <dt lang={from.tag}>{text}</dt>
              <dd lang={to.tag} dir={to.direction}>
                {partners.join(" ") || "–"}
              </dd>
            </div>
          ))}
        </dl>
      )}
    </section>
  );
}
