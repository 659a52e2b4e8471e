import { type JSX, lazy, Suspense } from "react";

import { t } from "../messages";
import { Modal } from "../parts/Modal";
import { closeGuide, useGuide } from "./state";

// The pages and the Markdown library are loaded when the guide is first opened.
const Reader = lazy(async () => ({ default: (await import("./Reader")).Reader }));

export function GuideDialog(): JSX.Element | null {
  if (!useGuide((guide) => guide.isOpen)) return null;
  return (
    // The annotator's desk listens to the whole window, and must not take the reader's keys for its own.
    <div onKeyDown={(event) => event.stopPropagation()}>
      <Modal title={t("Guide")} isWide onClose={closeGuide}>
        <Suspense>
          <Reader />
        </Suspense>
      </Modal>
    </div>
  );
}
