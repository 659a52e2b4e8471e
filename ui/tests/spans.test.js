import { expect, test } from "vitest";

import { differences, take } from "../src/ensemble/spans";

function takeAll(start, candidate) {
  let target = start;
  for (let run; (run = differences(target.text, candidate).find(({ replaces }) => replaces));)
    target = take(target, run.replaces, run.text);
  return target;
}

test("taking every difference gives the candidate", () => {
  const texts = ["", "a b c", "a c", "x a b c y", "🙂 b", "a b", "خانه‌ها کوچک است"];
  for (const text of texts)
    for (const candidate of texts) expect(takeAll({ text, tags: [] }, candidate).text).toBe(candidate);
});

test("tags stay around the words that replace theirs", () => {
  const tags = [2, 5, 9].map((at, id) => ({ id, at }));
  expect(takeAll({ text: "🙂 bad day", tags }, "🙂 very good day").tags.map(({ at }) => at)).toEqual([
    2, 11, 15,
  ]);
});
