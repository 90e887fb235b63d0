/** What a worker thread's owner hears from it. */
export interface WorkerEvents {
  onMessage(message: unknown): void;
  /** The thread has stopped, or could not start. */
  onFailure(problem: string, cause?: unknown): void;
}

/** One end of the channel between two threads. */
export interface Port {
  post(message: unknown): void;
  /** Whether this end keeps its own thread alive. Browsers have no such notion. */
  keepAlive(isKept: boolean): void;
}

export interface WorkerPort extends Port {
  stop(): Promise<unknown>;
}
