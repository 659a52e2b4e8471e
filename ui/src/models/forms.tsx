// Adding a model or a server.

import { open } from "@tauri-apps/plugin-dialog";
import { type JSX, useState } from "react";

import { t } from "../messages";
import { addModel, addServer, useModels } from "../state/models";
import { runInBackground } from "../state/notices";

export function AddModel(): JSX.Element {
  const [name, setName] = useState("");
  const isBusy = useModels(({ job }) => job !== null);
  const add = async (chosen: string | null): Promise<void> => {
    if (chosen !== null && (await addModel(chosen))) setName("");
  };
  return (
    <form
      className="inline"
      onSubmit={(event) => {
        event.preventDefault();
        void add(name);
      }}
    >
      <input
        aria-label={t("Model to add")}
        placeholder={t("A repository (owner/name), a folder or a GGUF file")}
        value={name}
        onChange={({ target }) => setName(target.value)}
      />
      <button
        type="button"
        disabled={isBusy}
        onClick={() =>
          runInBackground(open({ title: t("Choose a model’s folder"), directory: true }).then(add))
        }
      >
        {t("Choose a folder…")}
      </button>
      <button disabled={isBusy || name.trim() === ""}>{t("Add model")}</button>
    </form>
  );
}

const BLANK = { name: "", url: "", model: "", key: "" };

export function AddServer(): JSX.Element {
  const [server, setServer] = useState(BLANK);
  const isBusy = useModels(({ job }) => job !== null);
  const add = async (): Promise<void> => {
    const key = server.key.trim() || null;
    if (
      await addServer({ ...server, name: server.name.trim(), key, key_variable: null, timeout_seconds: null })
    )
      setServer(BLANK);
  };
  const field = (name: keyof typeof BLANK, label: string, placeholder: string): JSX.Element => (
    <label>
      {label}
      <input
        name={name}
        type={name === "key" ? "password" : "text"}
        required={name === "name" || name === "url"}
        placeholder={placeholder}
        value={server[name]}
        onChange={({ target }) => setServer({ ...server, [name]: target.value })}
      />
    </label>
  );
  return (
    <details>
      <summary>{t("Add a server (llama.cpp, Ollama, vLLM)")}</summary>
      <form
        className="columns"
        onSubmit={(event) => {
          event.preventDefault();
          void add();
        }}
      >
        {field("name", t("Name"), t("office"))}
        {field("url", t("Address"), "http://localhost:11434/v1")}
        {field("model", t("Model"), t("The server’s name for it"))}
        {field("key", t("Key"), t("If it needs one"))}
        <span className="hint">
          {t("The server receives each sentence that it translates. Its key is never put in a project.")}
        </span>
        <button disabled={isBusy}>{t("Add server")}</button>
      </form>
    </details>
  );
}
