import { createContext } from "preact";
import { useContext, useId, useRef } from "preact/hooks";

/** Whether a reply is on its way. */
export const Busy = createContext(false);

export type Choice = [value: string, title: string];

interface Props {
  label: string;
  value: string;
  choices: Choice[];
  onChange(value: string): void;
}

export function Select({ label, value, choices, onChange }: Props) {
  const id = useId();
  // A choice stands while its reply is awaited. Otherwise the arrow keys would never get past the next one.
  const chosen = useRef<string>(undefined);
  if (!useContext(Busy)) chosen.current = undefined;

  function choose(choice: string) {
    chosen.current = choice;
    onChange(choice);
  }

  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} value={chosen.current ?? value} onChange={(event) => choose(event.currentTarget.value)}>
        {choices.map(([choice, title]) => (
          <option key={choice} value={choice}>
            {title}
          </option>
        ))}
      </select>
    </div>
  );
}
