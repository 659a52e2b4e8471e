import { type JSX, type ReactNode, useMemo } from "react";
import Markdown, { type Components } from "react-markdown";
import rehypeSlug from "rehype-slug";
import remarkGfm from "remark-gfm";

import { type Place, placeOf } from "./links";
import { type Page, PAGES, pictureAt } from "./pages";
import { goTo } from "./state";

/** Keeps the headings' ids apart from the rest of the window's. */
export const ID_PREFIX = "guide-";

const NAMES = PAGES.map(({ name }) => name);

export function PageText({ page }: { page: Page }): JSX.Element {
  const components = useMemo<Components>(
    () => ({
      a: ({ href = "", children }) => <Link place={placeOf(href, page.name, NAMES)}>{children}</Link>,
      img: ({ src = "", alt }) => <img src={pictureAt(src)} alt={alt} />,
    }),
    [page],
  );
  return (
    <Markdown
      remarkPlugins={[remarkGfm]}
      rehypePlugins={[[rehypeSlug, { prefix: ID_PREFIX }]]}
      components={components}
    >
      {page.text}
    </Markdown>
  );
}

/** A link within the guide, or else plain text. It has no `href`, so no click or drag can take the web view away. */
function Link({ place, children }: { place?: Place; children: ReactNode }): ReactNode {
  if (!place) return children;
  return (
    <span
      className="guide-link"
      role="link"
      tabIndex={0}
      onClick={() => goTo(place)}
      onKeyDown={({ key }) => key === "Enter" && goTo(place)}
    >
      {children}
    </span>
  );
}
