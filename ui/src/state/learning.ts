// What the drafts learn from confirmed segments: redrafting in the background, and corrections that might be terms.
import { backend } from "../backend/commands";
import type { Segment, TermOffer } from "../backend/types";
import { t } from "../messages";
import { notify, runInBackground } from "./notices";
import { currentSegment, storeSegments, useWorkspace } from "./workspace";

/** The token of the running redraft. The outcome of any other is not reported. */
let running: symbol | null = null;
/** The last failure, which is shown once and not after every confirmation. */
let lastFailure = "";
/** The offers that the user has turned down since the window was opened. */
const declined = new Set<string>();

/** Has the untouched drafts around the cursor catch up with the memory and the glossary, or else all of them. */
export async function redraft(where: "nearby" | "everywhere"): Promise<void> {
  const workspace = useWorkspace.getState();
  const { opened } = workspace;
  const cursor = currentSegment(workspace);
  if (!opened || !cursor || opened.is_read_only) return;
  const job = (running = Symbol());
  const storeDrafts = (segments: Segment[]): void => {
    if (useWorkspace.getState().opened?.path === opened.path) storeNewDrafts(segments);
  };
  useWorkspace.setState({ isRedrafting: true });
  try {
    const changed = await backend.redraft(opened.document.id, cursor.id, where === "everywhere", storeDrafts);
    if (where === "everywhere" && running === job)
      notify("success", t("Changed {changed, plural, one {# draft} other {# drafts}}.", { changed }));
  } catch (error) {
    const failure = String(error);
    const isCurrent = running === job && useWorkspace.getState().opened === opened;
    if (isCurrent && (failure !== lastFailure || where === "everywhere")) {
      lastFailure = failure;
      notify(
        "warning",
        t("Your work is saved, but the drafts could not learn from it: {failure}", { failure }),
      );
    }
  }
  if (running === job) useWorkspace.setState({ isRedrafting: false });
}

/** Shows the drafts that a job has written. The user may have left a segment while its draft was on the way. */
export function storeNewDrafts(segments: Segment[]): void {
  storeSegments(segments);
  for (const segment of segments)
    if (segment.id !== currentSegment(useWorkspace.getState())?.id) takeNewerDraft(segment);
}

/** Stops the redraft, before a step that it must not learn from is taken back. */
export async function stopRedrafting(): Promise<void> {
  running = null;
  useWorkspace.setState({ isRedrafting: false });
  await backend.cancel("redraft");
}

/** Redrafts what a confirmed segment bears on, and offers a correction that it repeats as a term. */
export async function learnFrom({ id, document }: Segment): Promise<void> {
  const { opened } = useWorkspace.getState();
  void redraft("nearby");
  const offers = await backend.termOffers(document, id);
  const termOffer = offers.find((offer) => !declined.has(keyOf(offer)));
  if (termOffer && useWorkspace.getState().opened === opened) useWorkspace.setState({ termOffer });
}

/** Takes the offer of a term off the screen. One that was turned down does not come again. */
export function closeTermOffer(isDeclined: boolean): void {
  const { termOffer } = useWorkspace.getState();
  if (termOffer && isDeclined) declined.add(keyOf(termOffer));
  useWorkspace.setState({ termOffer: null });
}

/** Puts the draft that waits in a segment in the place of its untouched target. */
export function takeNewerDraft(segment: Segment | undefined): void {
  if (!segment?.learned?.newer || useWorkspace.getState().drafts.has(segment.id)) return;
  runInBackground(backend.takeNewerDraft(segment.id).then((taken) => storeSegments([taken])));
}

function keyOf({ source, target }: TermOffer): string {
  return `${source}\n${target}`;
}
