import { expect, test } from "vitest";

import { digitsOf, judgementsOf } from "../src/annotation/answers";
import { marked, wordsOf } from "../src/annotation/spans";

const spans = (text, language) => wordsOf(text, language).map(({ start, end }) => [start, end]);

test("words are counted in code points, and keep their marks and half-spaces", () => {
  expect(spans("🙂 bad", "en")).toEqual([
    [0, 1],
    [2, 5],
    [5, 5],
  ]);
  expect(spans("o\u0323\u0300re\u0323\u0301 mi", "yo")).toEqual([
    [0, 7],
    [8, 10],
    [10, 10],
  ]);
  expect(spans("خانه\u200Cها بد.", "fa")).toEqual([
    [0, 7],
    [8, 10],
    [10, 11],
    [11, 11],
  ]);
});

test("a new error replaces those that it touches, and an empty one is an omission", () => {
  const first = marked([], { start: 0, end: 3 }, { severity: "major" }, "mistranslation");
  expect(marked(first, { start: 0, end: 3 }, { category: "style" })).toEqual([
    { start: 0, end: 3, severity: "major", category: "style" },
  ]);
  expect(marked(first, { start: 2, end: 9 }, {}).map(({ start }) => start)).toEqual([2]);
  expect(marked(first, { start: 3, end: 3 }, { category: "style" }).map(({ category }) => category)).toEqual([
    "mistranslation",
    "omission",
  ]);
});

test("empty ranks tie for last, and a missing or high score is pointed at", () => {
  const entries = (...values) => values.map((typed) => ({ text: "", typed: digitsOf(typed), errors: [] }));
  expect(judgementsOf("rank", entries("", "۱", "")).map(({ rank }) => rank)).toEqual([2, 1, 2]);
  expect(
    [entries("0", ""), entries("१०१", "5"), entries("", "")].map((all) => judgementsOf("score", all)),
  ).toEqual([1, 0, 0]);
});
