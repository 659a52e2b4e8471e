import { type JSX, useLayoutEffect, useRef } from "react";

import { t } from "../messages";
import { KeyList } from "../workspace/ShortcutsDialog";
import { PAGES } from "./pages";
import { ID_PREFIX, PageText } from "./PageText";
import { goTo, useGuide } from "./state";

/** The list of the guide's pages, and the open page beside it. */
export function Reader(): JSX.Element {
  const place = useGuide((guide) => guide.place);
  const page = place === "keys" ? undefined : PAGES.find(({ name }) => name === place.page);
  const sheet = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const anchor = place === "keys" ? undefined : place.anchor;
    const heading = anchor ? document.getElementById(ID_PREFIX + anchor) : null;
    // The link that had the focus is gone, and the arrow keys should scroll the new page.
    sheet.current?.focus();
    if (heading) heading.scrollIntoView();
    else sheet.current?.scrollTo(0, 0);
  }, [place]);
  return (
    <div className="guide">
      <nav className="guide-pages" aria-label={t("Pages of the guide")}>
        <button name="keys" aria-current={place === "keys" && "page"} onClick={() => goTo("keys")}>
          {t("Keys")}
        </button>
        {PAGES.map(({ name, title }) => (
          <button
            key={name}
            name={name}
            lang="en"
            aria-current={name === page?.name && "page"}
            onClick={() => goTo({ page: name })}
          >
            {title}
          </button>
        ))}
      </nav>
      <div
        ref={sheet}
        className="guide-sheet"
        role="region"
        aria-label={page?.title ?? t("Keys")}
        tabIndex={0}
      >
        {page ? (
          <article className="guide-text" lang="en" dir="ltr">
            <PageText page={page} />
          </article>
        ) : (
          <div className="guide-keys">
            <KeyList />
          </div>
        )}
      </div>
    </div>
  );
}
