import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import Markdown from "react-markdown";
import rehypeSlug from "rehype-slug";
import remarkGfm from "remark-gfm";
import { expect, test } from "vitest";

import { FIRST_PAGE, placeOf } from "../src/guide/links";
import { PAGES } from "../src/guide/pages";
import { PageText } from "../src/guide/PageText";

const ROOT = resolve(import.meta.dirname, "../..");
const MANUAL = readdirSync(join(ROOT, "docs"), { recursive: true })
  .filter((name) => name.endsWith(".md"))
  .map((name) => join("docs", name));

const rendered = new Map();

/** A Markdown file as HTML, with the anchors that GitHub gives its headings. */
function htmlOf(path) {
  const options = { remarkPlugins: [remarkGfm], rehypePlugins: [rehypeSlug] };
  if (!rendered.has(path))
    rendered.set(path, renderToStaticMarkup(createElement(Markdown, options, readFileSync(path, "utf8"))));
  return rendered.get(path);
}

function linksOf(path) {
  const links = Array.from(htmlOf(path).matchAll(/<(?:a href|img src)="([^"]*)"/g), ([, link]) => link);
  return links.filter((link) => !/^\w+:/.test(link)).map(decodeURIComponent);
}

function resolves(link, from) {
  const [file, anchor] = link.split("#");
  const path = file ? resolve(dirname(from), file) : from;
  return existsSync(path) && (!anchor || htmlOf(path).includes(` id="${anchor}"`));
}

test.each(["README.md", "CHANGELOG.md", "NOTICE.md", "models/qe/README.md", ...MANUAL])(
  "every link, anchor and picture of %s resolves",
  (name) => {
    const path = join(ROOT, name);
    expect(linksOf(path).filter((link) => !resolves(link, path))).toEqual([]);
  },
  30_000,
);

test("a link is broken if its file or its heading is missing", () => {
  const links = ["README.md#limits", "#limits", "#no-such-heading", "docs/no-such-page.md"];
  expect(links.map((link) => resolves(link, join(ROOT, "README.md")))).toEqual([true, true, false, false]);
});

test("the guide's first page leads to all the others", () => {
  const links = linksOf(join(ROOT, "docs/guide", FIRST_PAGE));
  expect(PAGES.map(({ name }) => name).filter((name) => !links.includes(name))).toEqual([FIRST_PAGE]);
});

test.each(PAGES)("the window shows $name with its pictures, and with no way out of the window", (page) => {
  const html = renderToStaticMarkup(createElement(PageText, { page }));
  expect(html).toContain('<h1 id="guide-');
  expect(html).not.toMatch(/<a[ >]|<img (?!src=)/);
  expect(page.text).not.toContain("../shared");
});

test("only a link to a page of the guide is followed", () => {
  const follow = (href) => placeOf(href, "job.md", ["job.md", "words.md"]);
  expect(follow("words.md")).toEqual({ page: "words.md" });
  expect(follow("#the-quote")).toEqual({ page: "job.md", anchor: "the-quote" });
  for (const href of ["../reference/job.md", "https://example.org/job.md", "other.md", ""])
    expect(follow(href), href).toBeUndefined();
});
