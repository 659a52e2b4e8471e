import { Fragment, type JSX } from "react";

import { Modal } from "../parts/Modal";
import { SHORTCUTS } from "../shortcuts";

export function ShortcutsDialog(): JSX.Element {
  return (
    <Modal title="Keys">
      <dl className="body shortcuts">
        {SHORTCUTS.map(({ keys, does }) => (
          <Fragment key={keys}>
            <dt>
              <kbd>{keys}</kbd>
            </dt>
            <dd>{does}</dd>
          </Fragment>
        ))}
      </dl>
    </Modal>
  );
}
