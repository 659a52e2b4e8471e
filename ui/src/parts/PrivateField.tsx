import type { JSX } from "react";

import { t } from "../messages";

interface Props {
  isPrivate: boolean;
  onChange: (isPrivate: boolean) => void;
}

/** The choice that keeps new entries out of the client's library. */
export function PrivateField({ isPrivate, onChange }: Props): JSX.Element {
  return (
    <label className="check">
      <input type="checkbox" checked={isPrivate} onChange={({ target }) => onChange(target.checked)} />
      {t("Only for this project")}
    </label>
  );
}
