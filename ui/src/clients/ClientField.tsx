import { type JSX, useState } from "react";

import type { Client } from "../backend/types";
import { t } from "../messages";

interface Props {
  clients: Client[];
  /** The client's name. It is null for no client, and empty while a new one has no name. */
  name: string | null;
  onChange: (name: string | null) => void;
}

/** Who a job is for: a known client, a new one, or none. */
export function ClientField({ clients, name, onChange }: Props): JSX.Element {
  const [isNew, setIsNew] = useState(false);
  const choose = (value: string): void => {
    setIsNew(value === "new");
    onChange(value === "none" ? null : value.slice("known ".length));
  };
  return (
    <div className="columns client">
      <label>
        {t("Who is it for?")}
        <select
          name="client"
          value={isNew ? "new" : name === null ? "none" : `known ${name}`}
          onChange={({ target }) => choose(target.value)}
        >
          <option value="none">{t("No client")}</option>
          {clients.map((client) => (
            <option key={client.name} value={`known ${client.name}`}>
              {client.name}
            </option>
          ))}
          <option value="new">{t("A new client…")}</option>
        </select>
      </label>
      {isNew ? (
        <label>
          {t("The client’s name")}
          <input
            name="new-client"
            dir="auto"
            required
            autoFocus
            value={name ?? ""}
            onChange={({ target }) => onChange(target.value)}
          />
        </label>
      ) : (
        <p className="hint">
          {name === null
            ? t("This job’s text stays in its own project, and it uses no other job’s.")
            : t("This job uses the client’s memory, terms and settings, and adds to them.")}
        </p>
      )}
    </div>
  );
}
