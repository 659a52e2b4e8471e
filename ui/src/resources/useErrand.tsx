import { type JSX, useState } from "react";

import { Problem } from "../parts/Problem";
import { sentence } from "../parts/wording";

interface Errand {
  isBusy: boolean;
  /** How the last one went. A notice would lie behind the dialog. */
  outcome: JSX.Element;
  run: (work: () => Promise<string[]>) => void;
}

export function useErrand(): Errand {
  const [state, setState] = useState<{ isBusy?: boolean; messages?: string[]; error?: string }>({});
  const run = (work: () => Promise<string[]>): void => {
    setState({ isBusy: true, messages: ["Working…"] });
    work().then(
      (messages) => setState({ messages }),
      (error: unknown) => setState({ error: String(error) }),
    );
  };
  const outcome = (
    <>
      {state.messages?.map((message) => (
        <p key={message} className="hint" role="status">
          {sentence(message)}
        </p>
      ))}
      {state.error !== undefined && <Problem message={state.error} />}
    </>
  );
  return { isBusy: state.isBusy ?? false, outcome, run };
}
