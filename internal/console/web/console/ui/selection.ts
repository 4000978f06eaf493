import { useState } from "react";

export type Selection = ReturnType<typeof useSelection>;

/** The keys of a table's ticked rows. They stay ticked from page to page. */
export function useSelection() {
  const [keys, setKeys] = useState<string[]>([]);
  return {
    keys,
    clear: () => setKeys([]),
    set: (some: string[], ticked: boolean) =>
      setKeys([...keys.filter((key) => !some.includes(key)), ...(ticked ? some : [])]),
  };
}
