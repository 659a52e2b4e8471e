import { readFileSync } from "node:fs";

import { IntlMessageFormat } from "intl-messageformat";
import { afterEach, expect, test } from "vitest";

import { ENGLISH, messageFile, scan, scanSource } from "../scripts/messages";
import { setMessages, t, unusableMessages } from "../src/messages";

const { messages, faults } = scanSource();
const FILES = "{n, plural, one {# file} other {# files}} in {name}";

afterEach(() => setMessages("en", {}));

test("messages/en.json is current (run `npm --prefix ui run messages`)", () => {
  expect(readFileSync(ENGLISH, "utf8").replaceAll("\r\n", "\n")).toBe(messageFile(messages));
});

test("every message is valid ICU, and is given all its values", () => {
  for (const { text, values, place } of messages) {
    const compile = () => new IntlMessageFormat(text, "en", undefined, { ignoreTag: true });
    expect(compile, place).not.toThrow();
    if (values === null) continue;
    for (const n of [0, 1, 2])
      expect(
        () => compile().format(Object.fromEntries(values.map((name) => [name, n]))),
        place,
      ).not.toThrow();
  }
});

test("no text in JSX is left outside a message", () => {
  expect(faults).toEqual([]);
});

test("the scan finds bare text and built messages, but not code or the names of keys", () => {
  const code = `<p className="hint" title="Tip">Hello {a ? "yes" : t("no")} {b === "code" && t(c)}<kbd>Ctrl+0</kbd></p>`;
  expect(scan("a.tsx", code)).toEqual({
    messages: [{ text: "no", values: [], place: "a.tsx:1" }],
    faults: [
      'a.tsx:1: put "Tip" in t()',
      'a.tsx:1: put "Hello" in t()',
      'a.tsx:1: put "yes" in t()',
      "a.tsx:1: a message must be one string literal",
    ],
  });
});

test("a translation has its own plurals, and a right-to-left one isolates its values", () => {
  setMessages("ar", { [FILES]: "{n, plural, two {ملفان في {name}} other {ملفات في {name}}}" }, "rtl");
  expect(t(FILES, { n: 2, name: "a.txt" })).toBe("ملفان في \u2068a.txt\u2069");
});

test.each(["{n, plural, one {# Datei}", "{n} Dateien", "{n} in {Name}", " "])(
  "the broken translation %j gives way to English, and is listed",
  (broken) => {
    setMessages("de", { [FILES]: broken, Find: "Suchen" });
    expect([t(FILES, { n: 1, name: "a" }), t("Find")]).toEqual(["1 file in a", "Suchen"]);
    expect(unusableMessages()).toEqual([FILES]);
  },
);
