// What a view needs from its surroundings. `bridge.ts` is the one for a chat.

export type Args = Record<string, unknown>;

export interface Reply {
  shop: string;
  currency: string;
  asOf: string | null;
  notes: string[];
  count?: number;
  totalMatches?: number;
  nextCursor?: string | null;
}

export interface Answer<R extends Reply = Reply> {
  args: Args;
  reply: R;
}

export interface Host {
  /** Rejects with the tool's own message. */
  call<R extends Reply>(tool: string, args: Args): Promise<R>;
  /** Replaces what the model was told before. */
  tell(sentence: string, facts: Args): void;
  /** Sends a message as the merchant. Absent in a chat that takes none. */
  say: ((text: string) => void) | undefined;
}

export interface Listener {
  /** Without a host, the view can only be read. */
  answered(answer: Answer, host?: Host): void;
  failed(message: string): void;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
