// The pages and pictures of docs/guide, which are bundled when the front end is built.

import { FIRST_PAGE } from "./links";

export interface Page {
  name: string;
  title: string;
  text: string;
}

function byFileName(files: Record<string, string>): Map<string, string> {
  return new Map(Object.entries(files).map(([path, value]) => [path.replace(/.*\//, ""), value]));
}

const TEXTS = byFileName(
  import.meta.glob<string>("../../../docs/guide/*.md", { query: "?raw", import: "default", eager: true }),
);
const PICTURES = byFileName(
  import.meta.glob<string>("../../../docs/images/*.png", { query: "?url", import: "default", eager: true }),
);

function inReadingOrder(): Page[] {
  const links = (TEXTS.get(FIRST_PAGE) ?? "").matchAll(/^\| \[[^\]]+\]\(([\w-]+\.md)\)/gm);
  const names = new Set([FIRST_PAGE, ...Array.from(links, ([, name = ""]) => name), ...TEXTS.keys()]);
  return [...names].flatMap((name) => {
    const text = TEXTS.get(name);
    return text === undefined ? [] : [{ name, title: /^# (.+)/.exec(text)?.[1] ?? name, text }];
  });
}

/** The pages, in the order of the first page's tables of contents. */
export const PAGES = inReadingOrder();

/** The bundled picture that a page names. `undefined` means that it is not in docs/images. */
export function pictureAt(path: string): string | undefined {
  return PICTURES.get(path.replace("../images/", ""));
}
