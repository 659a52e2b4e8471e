import type { JSX, ReactNode } from "react";

import { t } from "../messages";
import { Modal } from "../parts/Modal";
import { size } from "../parts/wording";
import type { ModelChoice } from "./useModelChoice";

interface FormProps {
  title: string;
  choice: ModelChoice;
  isBusy?: boolean;
  onSubmit: () => void;
  alternative?: ReactNode;
  children: ReactNode;
}

export function SetupForm({
  title,
  choice,
  isBusy = false,
  onSubmit,
  alternative,
  children,
}: FormProps): JSX.Element {
  const megabytes = choice.downloadMegabytes;
  return (
    <Modal title={title}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit();
        }}
      >
        <div className="body">{children}</div>
        <footer>
          <span className="hint">
            {megabytes > 0 && t("{size} to download once, in all", { size: size(megabytes) })}
          </span>
          {alternative}
          <button className="primary" disabled={!choice.models || choice.arms.length === 0 || isBusy}>
            {megabytes > 0 ? t("Download and translate") : t("Translate")}
          </button>
        </footer>
      </form>
    </Modal>
  );
}
