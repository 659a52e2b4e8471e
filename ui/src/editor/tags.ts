// The editor holds one string, in which a private-use character stands for each tag.
// This is also the edge where offsets in code points become JavaScript's own.

import type { Mark, Tag, TaggedText } from "../backend/types";
import { t } from "../messages";
import { meaningOf, type TagMeaning } from "./tagMeanings";

const FIRST_MARKER = 0x100000;
/** What a closing tag's id has beyond its opening tag's. */
export const CLOSING = 0x8000;

export type Piece = { from: number; to: number; text: string; tag?: Tag; isPlaceholder?: boolean };

export function marker(tag: Tag): string {
  return String.fromCodePoint(FIRST_MARKER + tag.id);
}

export function toEditable({ text, tags }: TaggedText): string {
  if (tags.length === 0) return text;
  const letters = Array.from(text);
  for (const tag of tags.toReversed()) letters.splice(tag.at, 0, marker(tag));
  return letters.join("");
}

/** Turns an editable string back into text and tags. A tag that was pasted twice counts where it first stands. */
export function fromEditable(editable: string, known: Tag[]): TaggedText {
  const byMarker = new Map(known.map((tag) => [marker(tag), tag]));
  const letters: string[] = [];
  const tags: Tag[] = [];
  for (const letter of editable) {
    const tag = byMarker.get(letter);
    if (!tag) letters.push(letter);
    else if (!tags.some(({ id }) => id === tag.id)) tags.push({ ...tag, at: letters.length });
  }
  return { text: letters.join(""), tags };
}

/** Cuts an editable string into its tags, its placeholders and the plain text between. */
export function pieces(editable: string, tags: Tag[], placeholders: string[]): Piece[] {
  const byMarker = new Map(tags.map((tag) => [marker(tag), tag]));
  const special = [...byMarker.keys(), ...placeholders].sort((a, b) => b.length - a.length);
  const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const parts =
    special.length > 0 ? editable.split(new RegExp(`(${special.map(literal).join("|")})`)) : [editable];
  let to = 0;
  return parts.flatMap((text, index) => {
    const from = to;
    to += text.length;
    const tag = byMarker.get(text);
    return text === "" ? [] : [{ from, to, text, tag, isPlaceholder: index % 2 === 1 && !tag }];
  });
}

/** Where marks on a text lie in its editable string. */
export function editableRanges({ text, tags }: TaggedText, marks: Mark[]): { from: number; to: number }[] {
  const letters = marks.length > 0 ? Array.from(text) : [];
  const offset = (point: number, isBefore: (tag: Tag) => boolean): number =>
    [...letters.slice(0, point), ...tags.filter(isBefore).map(marker)].join("").length;
  return marks.map(({ start, end }) => ({
    from: offset(start, ({ at }) => at <= start),
    to: offset(end, ({ at }) => at < end),
  }));
}

/** What a tag stands for. A closing tag is known by its opening one among `tags`. */
function tagMeaning(tag: Tag, tags: Tag[]): TagMeaning | undefined {
  const opening = tag.kind === "close" ? tags.find(({ id }) => id === tag.id - CLOSING) : undefined;
  return meaningOf((opening ?? tag).markup);
}

/** What a tag's chip shows: its number, and a sign for its kind where that is known. */
export function tagLabel(tag: Tag, tags: Tag[] = []): string {
  if (tag.kind === "line_break") return "↵";
  const name = `${tagMeaning(tag, tags)?.sign ?? ""}${tag.id % CLOSING}`;
  return { open: `${name}›`, close: `‹${name}`, standalone: name }[tag.kind];
}

/** What a tag is, in words, such as "Start of bold (tag 1)". `tags` are those of its segment. */
export function tagTitle(tag: Tag, tags: Tag[] = []): string {
  if (tag.kind === "line_break") return t("Line break");
  const name = tagMeaning(tag, tags)?.name ?? t("other formatting");
  const capitalized = name.charAt(0).toUpperCase() + name.slice(1);
  const number = tag.id % CLOSING;
  if (tag.kind === "open") return t("Start of {name} (tag {number})", { name, number });
  if (tag.kind === "close") return t("End of {name} (tag {number})", { name, number });
  return t("{name} (tag {number})", { name: capitalized, number });
}

function typedLabel({ kind, id }: Tag): string {
  const number = id % CLOSING;
  return { open: `<${number}>`, close: `</${number}>`, standalone: `<${number}/>`, line_break: "" }[kind];
}

/** The clipboard's text, in which a tag is its label, such as `<1>`, so that no marker leaves its segment. */
export function toClipboard(editable: string, tags: Tag[]): string {
  return tags.reduce((text, tag) => text.replaceAll(marker(tag), typedLabel(tag)), editable);
}

export function fromClipboard(text: string, tags: Tag[]): string {
  return text.replace(
    /<\/?\d+\/?>/g,
    (label) => tags.filter((tag) => typedLabel(tag) === label).map(marker)[0] ?? label,
  );
}

/** The code point of a text at which an offset in its editable string lies. */
export function pointAt(editable: string, offset: number, tags: Tag[]): number {
  return Array.from(fromEditable(editable.slice(0, offset), tags).text).length;
}

/** Widens marks to whole words in a joined script, whose letters some web views part at an element's edge. */
export function widenToWords<M extends Mark>(text: string, marks: M[]): M[] {
  const letters = marks.length > 0 ? Array.from(text) : [];
  const joins = (at: number): boolean =>
    /[\p{L}\p{M}]/u.test(letters[at] ?? "") && /[\u0600-\u0DFF]/u.test(letters[at] ?? "");
  const edge = (from: number, step: number): number => {
    let at = from;
    while (joins(at - 1) && joins(at)) at += step;
    return at;
  };
  return marks.map((mark) => ({ ...mark, start: edge(mark.start, -1), end: edge(mark.end, 1) }));
}
