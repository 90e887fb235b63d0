import { fork, type ChildProcess } from "node:child_process";
import { once } from "node:events";

/** A process that can be killed and started again. It reports its state in messages. */
export class Child<State> {
  /** Its latest message; undefined while it is down. */
  state?: State;
  private process?: ChildProcess;
  private exit: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly module: string,
    private readonly args: string[],
  ) {}

  async start(): Promise<void> {
    const child = (this.process = fork(new URL(this.module, import.meta.url), this.args));
    child.on("message", (state) => {
      if (this.process === child) this.state = state as State;
    });
    this.exit = once(child, "exit").then(() => (this.state = undefined));
    await this.until(() => true);
  }

  /** Throws if the process ends first. */
  async until(isReached: (state: State) => boolean): Promise<State> {
    while (this.state === undefined || !isReached(this.state)) {
      const message = once(this.process as ChildProcess, "message").then(() => true);
      if (!(await Promise.race([message, this.exit.then(() => false)]))) {
        throw new Error(`${this.module} stopped unexpectedly.`);
      }
    }
    return this.state;
  }

  /** Gives it no chance to finish what it is doing. */
  async kill(): Promise<void> {
    this.process?.kill("SIGKILL");
    this.process = this.state = undefined;
    await this.exit;
  }
}
