import { Trash2 } from "lucide-react";
import { type JSX, useCallback, useState } from "react";

import { backend } from "../backend/commands";
import type { Segment } from "../backend/types";
import { useQuery } from "../backend/useQuery";
import { t } from "../messages";
import { IconButton } from "../parts/IconButton";
import { Modal } from "../parts/Modal";
import { locale } from "../parts/wording";
import { showDialog } from "../state/app";
import { runInBackground } from "../state/notices";
import { currentSegment, storeSegments, useWorkspace } from "../state/workspace";

function change(write: Promise<Segment>): void {
  runInBackground(write.then((segment) => storeSegments([segment])));
}

export function Comments({ segment }: { segment: Segment }): JSX.Element {
  const load = useCallback(() => backend.comments(segment.id), [segment.id]);
  const { value: comments, isStale } = useQuery(segment.comments > 0 ? load : null, segment.comments);
  const shown = isStale ? [] : (comments ?? []);
  return (
    <section className="comments">
      {shown.length > 0 && <h3>{t("Comments")}</h3>}
      {shown.map(({ id, text, made_at, author }) => (
        <article key={id} className="inline" title={new Date(made_at).toLocaleString(locale())}>
          <p dir="auto">{text}</p>
          <bdi className="hint">{author}</bdi>
          <IconButton
            icon={Trash2}
            label={t("Delete the comment")}
            onClick={() => change(backend.removeComment(id))}
          />
        </article>
      ))}
    </section>
  );
}

export function CommentDialog(): JSX.Element | null {
  const segment = useWorkspace(currentSegment);
  const [text, setText] = useState("");
  if (!segment) return null;
  return (
    <Modal title={t("Comment on segment {number}", { number: segment.number })}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          change(backend.addComment(segment.id, text));
          showDialog(null);
        }}
      >
        <div className="body">
          <Comments segment={segment} />
          <input
            data-first
            aria-label={t("Comment")}
            dir="auto"
            required
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
        </div>
        <footer>
          <span className="hint">{t("A reviewer’s file has the comments. The translation never does.")}</span>
          <button className="primary">{t("Add")}</button>
        </footer>
      </form>
    </Modal>
  );
}
