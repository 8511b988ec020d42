import { named } from "../format";

/** Never folded away: they say what the figures leave out. */
export function Notes({ notes, label = "Notes" }: { notes: string[]; label?: string }) {
  return notes.length ? (
    <ul class="notes" aria-label={label}>
      {notes.map((note) => (
        <li key={note}>
          <Worded text={note} />
        </li>
      ))}
    </ul>
  ) : null;
}

/** Tango's sentences put commands and arguments between backticks. */
export function Worded({ text }: { text: string }) {
  const parts = named(text).split(/`([^`]+)`/);
  return <>{parts.map((part, place) => (place % 2 ? <code key={place}>{part}</code> : part))}</>;
}
