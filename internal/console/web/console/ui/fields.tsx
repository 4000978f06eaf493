import { type ComponentProps, type ReactNode, useId } from "react";

type InputProps = Omit<ComponentProps<"input">, "onChange">;

interface FieldProps extends InputProps {
  label: string;
  hint?: string;
  /** The rule that the value breaks. It takes the hint's place. */
  problem?: string | undefined;
  onChange: (value: string) => void;
}

export function Field({ label, hint, problem, onChange, ...input }: FieldProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        autoComplete="off"
        aria-invalid={Boolean(problem)}
        aria-describedby={`${id}-hint`}
        onChange={(event) => onChange(event.target.value)}
        {...input}
      />
      <small id={`${id}-hint`} aria-live="polite">
        {problem ?? hint}
      </small>
    </div>
  );
}

interface ChoiceProps extends InputProps {
  onChange: (checked: boolean) => void;
  children: ReactNode;
}

/** A checkbox, or with `type="radio"` a radio button, and its label. */
export function Choice({ onChange, children, ...input }: ChoiceProps) {
  return (
    <label className="choice">
      <input type="checkbox" onChange={(event) => onChange(event.target.checked)} {...input} />
      <span>{children}</span>
    </label>
  );
}

/** Reads a field as a whole number within limits. Anything else gives undefined. */
export function wholeNumber(text: string, min: number, max: number): number | undefined {
  const value = Number(text);
  return /^-?\d+$/.test(text.trim()) && value >= min && value <= max ? value : undefined;
}
