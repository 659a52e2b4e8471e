import { Check, X } from "lucide-react";
import { type JSX, useState } from "react";

import type { NoteVerdict } from "../backend/types";
import { interfaceLanguage, t } from "../messages";

interface Props {
  verdict: NoteVerdict | null;
  /** Records a verdict, or takes it back. A `comment` of `null` leaves the user's earlier one. */
  onJudge: (isRight: boolean | null, comment: string | null) => void;
}

export function VerdictButtons({ verdict, onJudge }: Props): JSX.Element {
  const button = (isRight: boolean): JSX.Element => (
    <button
      className="quiet"
      aria-pressed={verdict?.is_right === isRight}
      onClick={() => onJudge(verdict?.is_right === isRight ? null : isRight, null)}
    >
      {isRight ? <Check /> : <X />}
      {isRight ? t("Right") : t("Wrong")}
    </button>
  );
  return (
    <span className="verdict-buttons">
      {button(true)}
      {button(false)}
    </span>
  );
}

/** A verdict's comment, which is saved on Enter and on leaving the field, and its author. */
export function VerdictComment({ verdict, onJudge }: Props): JSX.Element {
  const [typed, setTyped] = useState<{ text: string; over: string }>();
  const saved = verdict?.comment ?? "";
  const text = verdict && typed?.over === saved ? typed.text : saved;
  const save = (): void => {
    if (verdict && text !== saved) onJudge(verdict.is_right, text);
  };
  // The field is there before a verdict too, so that giving one moves nothing.
  return (
    <span className="verdict-comment">
      <input
        aria-label={t("Comment on the verdict")}
        placeholder={verdict ? t("Comment") : t("Press Right or Wrong first")}
        dir="auto"
        disabled={!verdict}
        value={text}
        onChange={({ target }) => setTyped({ text: target.value, over: saved })}
        onBlur={save}
        onKeyDown={({ key, nativeEvent }) => key === "Enter" && !nativeEvent.isComposing && save()}
      />
      {verdict && (
        <bdi className="hint" title={new Date(verdict.given_at).toLocaleString(interfaceLanguage())}>
          {verdict.author}
        </bdi>
      )}
    </span>
  );
}
