import { type JSX, useState } from "react";

import { t } from "../messages";
import { Problem } from "./Problem";
import { sentence } from "./wording";

interface AsyncAction {
  isBusy: boolean;
  /** The last action's messages or error, to show in the dialog. A notice would lie behind it. */
  outcome: JSX.Element;
  run: (operation: () => Promise<string[]>) => void;
}

export function useAsyncAction(): AsyncAction {
  const [state, setState] = useState<{ isBusy?: boolean; messages?: string[]; error?: string }>({});
  const run = (operation: () => Promise<string[]>): void => {
    setState({ isBusy: true, messages: [t("Working…")] });
    operation().then(
      (messages) => setState({ messages }),
      (error: unknown) => setState({ error: String(error) }),
    );
  };
  const outcome = (
    <>
      {state.messages?.map((message) => (
        <p key={message} className="hint" role="status" dir="auto">
          {sentence(message)}
        </p>
      ))}
      {state.error !== undefined && <Problem message={state.error} />}
    </>
  );
  return { isBusy: state.isBusy ?? false, outcome, run };
}
