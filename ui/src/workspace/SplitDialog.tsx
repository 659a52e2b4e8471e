import { Fragment, type JSX, type KeyboardEvent } from "react";

import type { LanguageInfo } from "../backend/types";
import { t } from "../messages";
import { Modal } from "../parts/Modal";
import { showDialog } from "../state/app";
import { split } from "../state/segments";
import { currentSegment, useWorkspace } from "../state/workspace";

export function SplitDialog({ language }: { language: LanguageInfo }): JSX.Element {
  const source = useWorkspace(currentSegment)?.source.text ?? "";
  const words = [...source.matchAll(/\p{Script=Han}\p{P}*|[^\s\p{Script=Han}]+/gu)];
  const handleKey = ({ key }: KeyboardEvent): void => {
    const [forward, back] =
      language.direction === "rtl" ? ["ArrowLeft", "ArrowRight"] : ["ArrowRight", "ArrowLeft"];
    const next = {
      [forward]: document.activeElement?.nextElementSibling,
      [back]: document.activeElement?.previousElementSibling,
    }[key];
    if (next instanceof HTMLElement) next.focus();
  };
  return (
    <Modal title={t("Split the segment")}>
      <div className="body">
        <p className="hint">
          {t("Choose the word that the second part begins with. What you have written stays with the first.")}
        </p>
        <p className="text words" lang={language.tag} dir={language.direction} onKeyDown={handleKey}>
          {words.map(({ 0: word, index }, place) => (
            <Fragment key={index}>
              <button
                data-first={place === 1 || undefined}
                disabled={place === 0}
                onClick={() => {
                  split(Array.from(source.slice(0, index)).length);
                  showDialog(null);
                }}
              >
                {word}
              </button>{" "}
            </Fragment>
          ))}
        </p>
      </div>
    </Modal>
  );
}
