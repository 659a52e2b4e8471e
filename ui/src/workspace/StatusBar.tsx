import { CircleAlert, HardDrive } from "lucide-react";
import type { JSX } from "react";

import { LeavesTheMachine } from "../models/parts";
import { saveAll } from "../state/editing";
import { useWork } from "../state/work";

export function StatusBar({ path }: { path: string }): JSX.Element {
  const hasDrafts = useWork((work) => work.drafts.size > 0);
  const failure = useWork((work) => work.saveFailure);
  const backend = useWork((work) => work.backend);
  const arms = useWork((work) => work.settings?.arms);
  const isReadOnly = useWork((work) => work.opened?.is_read_only);
  if (failure !== null) {
    return (
      <footer className="status failed" role="alert">
        <CircleAlert />
        <span className="path">Not saved. {failure}</span>
        <button onClick={() => void saveAll()}>Try again</button>
      </footer>
    );
  }
  return (
    <footer className="status">
      <HardDrive />
      <span className="path" title={path}>
        {isReadOnly
          ? "This project is read-only. To change it, open a copy."
          : hasDrafts
            ? "Saving…"
            : "Saved"}
      </span>
      <LeavesTheMachine arms={arms ?? []} />
      <span>{backend}</span>
      <span>
        <kbd>Ctrl+Enter</kbd> confirms
      </span>
    </footer>
  );
}
