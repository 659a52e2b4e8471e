// The window's text in the user's language. A message is known by its English text, which is in ICU's syntax.

import { IntlMessageFormat } from "intl-messageformat";
import { createElement, Fragment, type ReactNode } from "react";

type Direction = "ltr" | "rtl";

/** A part of a parsed message. Only a plural or a select has options. */
interface Part {
  type: number;
  value?: string;
  options?: Record<string, { value: Part[] }>;
}

/** The parser's numbers for plain text and for a plain `{name}`. */
const LITERAL = 0;
const ARGUMENT = 1;

let language = "en";
let direction: Direction = "ltr";
let catalog = new Map<string, string>();
const formats = new Map<string, IntlMessageFormat>();

/** Sets the translations. It must be called before any module that has text is loaded. */
export function setMessages(
  tag: string,
  translations: Record<string, string>,
  written: Direction = "ltr",
): void {
  language = isKnownToIntl(tag) ? tag : "en";
  direction = written;
  catalog = new Map(Object.entries(translations));
  formats.clear();
}

function isKnownToIntl(tag: string): boolean {
  try {
    return Intl.getCanonicalLocales(tag).length > 0;
  } catch {
    return false;
  }
}

/** The language of the window, for dates and numbers. */
export function interfaceLanguage(): string {
  return language;
}

/** The direction of the window, for its own text where that stands inside a segment of another direction. */
export function interfaceDirection(): Direction {
  return direction;
}

function compile(message: string | Part[], tag: string): IntlMessageFormat {
  return new IntlMessageFormat(message, tag, undefined, { ignoreTag: true });
}

function parse(message: string): Part[] {
  return compile(message, "en").getAst();
}

function namesIn(parts: Part[]): string[] {
  return parts.flatMap(({ type, value, options = {} }) => [
    ...(type === LITERAL || value === undefined ? [] : [value]),
    ...Object.values(options).flatMap((option) => namesIn(option.value)),
  ]);
}

/** Whether a translation is valid and has exactly the values of its English message, so that none is lost. */
export function isUsable(english: string, translation: string): boolean {
  const names = (message: string): string => [...new Set(namesIn(parse(message)))].sort().join();
  try {
    return translation.trim() !== "" && names(english) === names(translation);
  } catch {
    return false;
  }
}

/** The translations that are set aside for the English message, by that message. */
export function unusableMessages(): string[] {
  return [...catalog].flatMap(([english, translation]) => (isUsable(english, translation) ? [] : [english]));
}

/** Isolates each value, so that a file's or a model's Latin name does not reorder a right-to-left sentence. */
function isolated(parts: Part[]): Part[] {
  return parts.flatMap((part) => {
    if (part.type === ARGUMENT)
      return [{ type: LITERAL, value: "\u2068" }, part, { type: LITERAL, value: "\u2069" }];
    for (const option of Object.values(part.options ?? {})) option.value = isolated(option.value);
    return [part];
  });
}

function formatOf(message: string): IntlMessageFormat {
  const translation = catalog.get(message);
  if (translation === undefined || !isUsable(message, translation)) return compile(message, "en");
  return compile(direction === "rtl" ? isolated(parse(translation)) : translation, language);
}

function format<Value>(message: string, values?: Record<string, Value>): unknown {
  try {
    const known = formats.get(message) ?? formatOf(message);
    formats.set(message, known);
    return known.format(values);
  } catch {
    // A translation that misuses a value, as by formatting a name as a date, must not take the window down.
    return compile(message, "en").format(values);
  }
}

/** A message with its values, as in `t("{n, plural, one {# file} other {# files}} in {name}", { n, name })`. */
export function t(message: string, values?: Record<string, string | number>): string {
  return String(format(message, values));
}

/** Like `t`, for values that are elements. */
export function rich(message: string, values: Record<string, ReactNode>): ReactNode {
  return createElement(Fragment, null, ...([format(message, values)].flat() as ReactNode[]));
}
