export const FIRST_PAGE = "README.md";

/** A page of the guide, by its file's name, and perhaps one of its headings. */
export interface Place {
  page: string;
  anchor?: string;
}

/** Where a link on the page `from` leads. `undefined` means that it leaves the guide, whose pages are `pages`. */
export function placeOf(href: string, from: string, pages: string[]): Place | undefined {
  const [file, anchor] = href.split("#");
  const page = file || from;
  return href !== "" && pages.includes(page) ? { page, anchor } : undefined;
}
