// The window's text in the user's language. A message is known by its English text, which is in ICU's syntax.

import { IntlMessageFormat } from "intl-messageformat";
import { createElement, Fragment, type ReactNode } from "react";

let language = "en";
let catalog = new Map<string, string>();
const formats = new Map<string, IntlMessageFormat>();

/** Sets the translations. It must be called before any module that has text is loaded. */
export function setMessages(tag: string, translations: Record<string, string>): void {
  language = tag;
  catalog = new Map(Object.entries(translations));
  formats.clear();
}

/** The language of the window, for dates and numbers. */
export function interfaceLanguage(): string {
  return language;
}

function format<Value>(message: string, values?: Record<string, Value>): unknown {
  const compile = (text: string, tag: string): IntlMessageFormat =>
    new IntlMessageFormat(text, tag, undefined, { ignoreTag: true });
  try {
    const known = formats.get(message) ?? compile(catalog.get(message) ?? message, language);
    formats.set(message, known);
    return known.format(values);
  } catch {
    // A translation with broken syntax or a wrong name must not take the window down.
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
