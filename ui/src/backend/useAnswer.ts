import { useEffect, useState } from "react";

export interface Answer<T> {
  value?: T;
  error?: string;
  /** The value or the error belongs to an earlier question. */
  isStale: boolean;
}

/** Asks the backend whenever `ask` changes, and keeps the last answer until the next arrives. */
export function useAnswer<T>(ask: (() => Promise<T>) | null, version: unknown = null): Answer<T> {
  const [answer, setAnswer] = useState<{ value?: T; error?: string; to?: unknown }>({});
  useEffect(() => {
    let isWanted = true;
    ask?.().then(
      (value) => {
        if (isWanted) setAnswer({ value, to: ask });
      },
      (error: unknown) => {
        if (isWanted) setAnswer({ error: String(error), to: ask });
      },
    );
    return () => {
      isWanted = false;
    };
  }, [ask, version]);
  return { value: answer.value, error: answer.error, isStale: answer.to !== ask };
}
