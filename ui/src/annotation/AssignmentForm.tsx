import { type JSX, useState } from "react";

import type { Assignment, LabelTask } from "../backend/types";
import { t } from "../messages";
import { TASKS } from "./wording";

interface Props {
  last: Assignment;
  isBatch: boolean;
  onStart: (assignment: Assignment) => void;
}

export function AssignmentForm({ last, isBatch, onStart }: Props): JSX.Element {
  const [assignment, setAssignment] = useState(last);
  return (
    <main className="sheet narrow">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onStart(assignment);
        }}
      >
        <h2>{t("Label translations")}</h2>
        <label>
          {t("Your name")}
          <input
            name="annotator"
            autoFocus
            required
            pattern=".*\S.*"
            maxLength={100}
            dir="auto"
            value={assignment.annotator}
            onChange={({ target }) => setAssignment({ ...assignment, annotator: target.value })}
          />
          <span className="hint">{t("Under the same name, you go on where you stopped.")}</span>
        </label>
        {!isBatch && <TaskFields assignment={assignment} onChange={setAssignment} />}
        <button className="primary">{t("Start")}</button>
      </form>
    </main>
  );
}

export function TaskFields({
  assignment,
  onChange,
}: {
  assignment: Assignment;
  onChange: (assignment: Assignment) => void;
}): JSX.Element {
  return (
    <>
      <TaskChoice task={assignment.task} onChange={(task) => onChange({ ...assignment, task })} />
      <label className="check">
        <input
          type="checkbox"
          checked={assignment.has_checks}
          onChange={({ target }) => onChange({ ...assignment, has_checks: target.checked })}
        />
        {t("Attention checks: now and then, a translation is damaged on purpose")}
      </label>
      <label className="check">
        <input
          type="checkbox"
          checked={assignment.is_random}
          onChange={({ target }) => onChange({ ...assignment, is_random: target.checked })}
        />
        {t("Draw every question at random, instead of those that teach the most")}
      </label>
    </>
  );
}

export function TaskChoice({
  task: chosen,
  onChange,
}: {
  task: LabelTask;
  onChange: (task: LabelTask) => void;
}): JSX.Element {
  return (
    <fieldset>
      <legend>{t("Task")}</legend>
      {Object.entries(TASKS).map(([task, { name, about }]) => (
        <label key={task} className="check">
          <input
            type="radio"
            name="task"
            value={task}
            checked={task === chosen}
            onChange={() => onChange(task as LabelTask)}
          />
          <span>
            <strong className="task-name">{name}</strong> <span className="hint">{about}</span>
          </span>
        </label>
      ))}
    </fieldset>
  );
}
