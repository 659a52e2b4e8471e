// Going to the annotator's desk, and back.

import { backend } from "../backend/commands";
import { useApp } from "./app";
import { afterSaving } from "./editing";
import { receive, useWork } from "./work";

export const BATCH_EXTENSION = "tarjuman-batch";

export async function openDesk(): Promise<void> {
  const document = useWork.getState().opened?.document.id;
  if (document === undefined) return;
  await afterSaving(() => {
    useApp.setState({ sheet: { document } });
    return Promise.resolve();
  });
}

export async function closeDesk(): Promise<void> {
  useApp.setState({ sheet: null });
  receive([]);
  if (useWork.getState().opened) await backend.shareLabels();
}
