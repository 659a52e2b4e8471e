import { expect, test } from "vitest";

import {
  accept,
  findNext,
  isDoubtful,
  isSound,
  join,
  rewrite,
  shiftDown,
  shiftUp,
  split,
  unlink,
} from "../src/alignment/rows";

/** Rows from a sketch such as "ab=A c=", in which each letter is a sentence. */
function parse(sketch) {
  return sketch.split(" ").map((row) => {
    const [sources, targets] = row.split("=").map((side) => [...side]);
    return { sources, targets, confidence: 1, doubt: null };
  });
}

/** The sketch of some rows, with a question mark after each doubtful pair. */
function sketch(rows) {
  return rows
    .map((row) => `${row.sources.join("")}=${row.targets.join("")}${isDoubtful(row) ? "?" : ""}`)
    .join(" ");
}

test.each([
  [join, "a=A b= c=C", 0, "ab=A? c=C"],
  [split, "ab=AB c=C", 0, "a=A? b=B? c=C"],
  [split, "ab=A", 0, "a=A? b="],
  [unlink, "a=A b=B", 1, "a=A b= =B"],
  [shiftUp("targets"), "a= b=AB", 1, "a=A? b=B?"],
  [shiftDown("sources"), "a= =A", 0, "a=A?"],
  [rewrite("targets", 0, ["X"]), "a=A b=", 1, "a=A b=X?"],
  [rewrite("targets", 0, ["X", "Y"]), "a=A", 0, "a=XY"],
])("correction %# gives the rows that it should", (correction, before, index, after) => {
  expect(sketch(correction(parse(before), index))).toBe(after);
});

test("a doubtful pair is sound only once it is accepted", () => {
  const joined = join(parse("a=A b=B c=C"), 1);
  const cleared = rewrite("targets", 0, [""])(rewrite("targets", 1, [""])(joined, 1), 1);
  const retyped = rewrite("targets", 0, ["X"])(cleared, 1);
  expect(retyped.map(isSound)).toEqual([true, false]);
  expect(findNext(retyped, 1, isDoubtful)).toBe(1);
  expect(findNext(accept(retyped, 1), 0, isDoubtful)).toBe(null);
});

test("no run of corrections loses or reorders a sentence", () => {
  const shifts = ["sources", "targets"].flatMap((side) => [shiftUp(side), shiftDown(side)]);
  const corrections = [accept, join, split, unlink, ...shifts];
  let seed = 1;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  let rows = parse("a=A bc=B d= =C e=DE f=F");
  for (let step = 0; step < 2000; step++) {
    rows = corrections[below(corrections.length)](rows, below(rows.length)) ?? rows;
    expect(rows.flatMap((row) => row.sources).join("")).toBe("abcdef");
    expect(rows.flatMap((row) => row.targets).join("")).toBe("ABCDEF");
  }
});
