import { type JSX, useCallback, useEffect, useRef, useState } from "react";

import { backend } from "../backend/commands";
import type { Assignment, Judgement, Label, LabelAnswer, Revealed, Sheet, Turn } from "../backend/types";
import { useQuery } from "../backend/useQuery";
import { Standings } from "../inspector/Standings";
import { t } from "../messages";
import { Meter } from "../parts/Meter";
import { Problem } from "../parts/Problem";
import { shortName } from "../parts/wording";
import { keysOf } from "../shortcuts";
import { storeSegments } from "../state/workspace";
import { Question } from "./Question";
import { ANCHORS, instructionFor, TASKS } from "./wording";

interface Props {
  sheet: Sheet;
  assignment: Assignment;
  /** Goes back to the choice of a task. A campaign has no such choice. */
  onChange?: () => void;
}

interface Step {
  round: number;
  revealed?: Revealed[];
  /** The answer that was just taken back, to start from. */
  undone?: Label | null;
}

export function Labelling({ sheet, assignment, onChange }: Props): JSX.Element {
  const [step, setStep] = useState<Step>({ round: 0 });
  const [failure, setFailure] = useState<string>();
  const load = useCallback(
    async () => ({ ...step, turn: await backend.labelTurn(sheet, assignment) }),
    [sheet, assignment, step],
  );
  const { value, error, isStale } = useQuery(load);
  // A key that is held down must not answer one question twice.
  const isBusy = useRef(false);
  useEffect(() => {
    isBusy.current = isStale;
  }, [isStale]);
  const advance = useCallback((operation: () => Promise<Omit<Step, "round">>): void => {
    if (isBusy.current) return;
    isBusy.current = true;
    operation().then(
      (next) => {
        setFailure(undefined);
        setStep(({ round }) => ({ ...next, round: round + 1 }));
        storeSegments([]);
      },
      (cause: unknown) => {
        isBusy.current = false;
        setFailure(String(cause));
      },
    );
  }, []);
  const answer = (given: LabelAnswer): void =>
    advance(async () => ({ revealed: await backend.giveLabel(sheet, assignment, given) }));
  const undo = useCallback(
    () => advance(async () => ({ undone: await backend.undoLabel(sheet, assignment) })),
    [advance, sheet, assignment],
  );
  useEffect(() => {
    const listen = (event: KeyboardEvent): void => {
      if (
        keysOf(event) !== "Ctrl+Z" ||
        event.target instanceof HTMLTextAreaElement ||
        (event.target instanceof HTMLInputElement && event.target.name === "comment")
      )
        return;
      event.preventDefault();
      undo();
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, [undo]);
  const { turn, round, undone, revealed } = value ?? {};
  const tutorial = turn?.campaign?.tutorial;
  return (
    <div className="labelling">
      <main className="sheet">
        {error !== undefined && <Problem message={error} />}
        {turn && tutorial && (
          <p className="tutorial" role="status">
            <strong>
              {t("Tutorial, step {number} of {count}", { number: tutorial.number, count: tutorial.count })}
            </strong>
            {instructionFor(tutorial.exercise, turn.task)}
          </p>
        )}
        {failure !== undefined && (
          <Problem
            message={tutorial ? failure : t("Your answer is not saved: {cause}", { cause: failure })}
          />
        )}
        {turn?.item && (
          <Question key={round} turn={turn} item={turn.item} undone={undone ?? undefined} onAnswer={answer} />
        )}
        {turn && !turn.item && (
          <p className="empty" role="status">
            {emptyMessage(turn)}
          </p>
        )}
      </main>
      <aside className="inspector" aria-label={t("Progress")}>
        {turn && <Progress turn={turn} annotator={assignment.annotator} onChange={onChange} onUndo={undo} />}
        {revealed && revealed.length > 0 && <Reveal revealed={revealed} />}
        {"document" in sheet && (
          <details>
            <summary>{t("How the models stand")}</summary>
            <Standings document={sheet.document} />
          </details>
        )}
      </aside>
    </div>
  );
}

function Progress({
  turn,
  annotator,
  onChange,
  onUndo,
}: {
  turn: Turn;
  annotator: string;
  onChange?: () => void;
  onUndo: () => void;
}): JSX.Element {
  return (
    <>
      <section>
        <h3>
          {TASKS[turn.task].name}{" "}
          <span>
            <bdi>{annotator}</bdi>
          </span>
        </h3>
        <p className="tally">{t("{done} done, {left} left", { done: turn.done, left: turn.left })}</p>
        <Meter label={t("Labelled")} solid={turn.done / (turn.done + turn.left || 1)} />
        <p>{TASKS[turn.task].about}</p>
        <p className="inline">
          <button disabled={turn.done === 0} onClick={onUndo}>
            {t("Undo")} <kbd>Ctrl+Z</kbd>
          </button>
          {onChange && (
            <button onClick={onChange}>
              {t("Change")} <kbd>Esc</kbd>
            </button>
          )}
        </p>
      </section>
      {turn.campaign?.guidelines && (
        <section>
          <h3>{t("Guidelines")}</h3>
          <p className="guidelines" dir="auto">
            {turn.campaign.guidelines}
          </p>
        </section>
      )}
      {(turn.task === "score" || turn.task === "spans") && (
        <dl className="anchors">
          {ANCHORS.map(([score, meaning]) => (
            <div key={score}>
              <dt>{score}</dt>
              <dd>{meaning}</dd>
            </div>
          ))}
        </dl>
      )}
    </>
  );
}

function answerOf({ text, score, rank, post_edit }: Judgement): string {
  if (rank !== null) return t("No. {rank}", { rank });
  if (score !== null) return String(score);
  return post_edit === text ? t("Unchanged") : t("Edited");
}

function emptyMessage({ done, task, campaign }: Turn): string {
  if (campaign) return t("You have judged all of your items. Thank you.");
  if (done > 0) return t("All is labelled. Thank you.");
  return task === "rank"
    ? t("There is nothing to label yet. A ranking needs segments that several models have translated.")
    : t("There is nothing to label yet. A model must translate the document first.");
}

function Reveal({ revealed }: { revealed: Revealed[] }): JSX.Element {
  return (
    <section className="revealed">
      <h3>
        {t("Your last answer")}{" "}
        <span>
          {revealed[0]?.draw === "random" ? t("drawn at random") : t("chosen as the most useful to ask")}
        </span>
      </h3>
      <table className="figures">
        <thead>
          <tr>
            <th>{t("Model")}</th>
            <th>{t("You")}</th>
            <th>{t("Estimate")}</th>
          </tr>
        </thead>
        <tbody>
          {revealed.map(({ judgement, arms, estimate }) => (
            <tr key={judgement.text} title={judgement.text}>
              <th>
                {judgement.damaged_from === null ? arms.map(shortName).join(", ") : t("Attention check")}
              </th>
              <td>{answerOf(judgement)}</td>
              <td>{estimate?.toFixed(2) ?? "–"}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
