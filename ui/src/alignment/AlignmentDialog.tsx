import type { JSX } from "react";

import { t } from "../messages";
import { Modal } from "../parts/Modal";
import { AlignmentForm } from "./AlignmentForm";
import { AlignmentReview } from "./AlignmentReview";
import { useAlignment } from "./state";

/** Makes a memory from a document and its old translation. It needs no open project. */
export function AlignmentDialog(): JSX.Element {
  const review = useAlignment((state) => state.review);
  return review ? (
    <Modal key="review" title={t("Check the pairs of {name}", { name: review.alignment.name })} isWide>
      <AlignmentReview review={review} />
    </Modal>
  ) : (
    <Modal key="form" title={t("Align a document with its old translation")}>
      <AlignmentForm />
    </Modal>
  );
}
