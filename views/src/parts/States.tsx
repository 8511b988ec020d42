// What stands where there is no chart: not yet, not for this question, or not at all.

import type { ComponentChildren } from "preact";
import { setup } from "../setup";
import { Worded } from "./Notes";

export function Loading() {
  return (
    <article class="loading" aria-busy="true">
      <header>
        <div>
          <h1>{setup.title}</h1>
          <p class="about" role="status">
            Loading the figures…
          </p>
        </div>
      </header>
      <div class="tiles" aria-hidden="true">
        <div />
        <div />
        <div />
        <div />
      </div>
      <div class="blank" />
    </article>
  );
}

export function Failed({ message }: { message: string }) {
  return (
    <article>
      <h1>{setup.title}</h1>
      <Alert message={message} />
    </article>
  );
}

export function Alert({ message, retry }: { message: string; retry?: () => void }) {
  return (
    <div class="alert" role="alert">
      <p>
        <strong>That did not work.</strong> <Worded text={message} />
      </p>
      {retry && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty" role="status">
      <svg viewBox="0 0 32 32" aria-hidden="true">
        <path d="M4 4v24h24M11 22v-3M18 22v-9M25 22v-6" />
      </svg>
      <strong>{title}</strong>
      <p>{children ?? "The notes below say what the data covers."}</p>
    </div>
  );
}
