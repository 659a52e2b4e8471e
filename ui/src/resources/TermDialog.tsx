import { type JSX, useState } from "react";

import { backend } from "../backend/commands";
import type { DocumentInfo, Term } from "../backend/types";
import { t } from "../messages";
import { Modal } from "../parts/Modal";
import { PrivateField } from "../parts/PrivateField";
import { Problem } from "../parts/Problem";
import { languageName } from "../parts/wording";
import { showDialog } from "../state/app";
import { changeResources } from "../state/resources";

export function TermDialog({
  document,
  source,
  target,
}: {
  document: DocumentInfo;
  source: string;
  target: string;
}): JSX.Element {
  const [term, setTerm] = useState<Term>({ source, target, note: "", is_forbidden: false });
  const [isPrivate, setIsPrivate] = useState(false);
  const [error, setError] = useState<string>();
  const add = (): void => {
    changeResources((pair) => backend.addTerm(pair, term, isPrivate)).then(
      () => showDialog(null),
      (failure: unknown) => setError(String(failure)),
    );
  };
  const field = (name: "source" | "target" | "note", label: string, isFirst: boolean): JSX.Element => (
    <label>
      {label}
      <input
        name={name}
        data-first={isFirst || undefined}
        dir="auto"
        value={term[name]}
        onChange={({ target }) => setTerm({ ...term, [name]: target.value })}
      />
    </label>
  );
  return (
    <Modal title={t("Add a term")}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          add();
        }}
      >
        <div className="body">
          <div className="columns">
            {field("source", languageName(document.from), source === "")}
            {field("target", languageName(document.to), source !== "")}
          </div>
          {field("note", t("Note"), false)}
          <label className="check">
            <input
              type="checkbox"
              checked={term.is_forbidden}
              onChange={({ target }) => setTerm({ ...term, is_forbidden: target.checked })}
            />
            {t("This translation is forbidden (everywhere, if the source is left empty)")}
          </label>
          <PrivateField isPrivate={isPrivate} onChange={setIsPrivate} />
          {error !== undefined && <Problem message={error} />}
        </div>
        <footer>
          <span className="hint">{t("Give the dictionary form. Inflected forms are found too.")}</span>
          <button className="primary">{t("Add")}</button>
        </footer>
      </form>
    </Modal>
  );
}
