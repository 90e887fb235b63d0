import { once } from "node:events";
import { Agent, request, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { Child } from "./child";

const ATTEMPTS = 4;

/** Sends each request to the next server that is up, and again if no answer comes. */
export class Balancer {
  retries = 0;
  private turn = 0;
  private readonly agent = new Agent({ keepAlive: true });

  constructor(private readonly servers: Child<AddressInfo>[]) {}

  async post<Answer>(path: string, body: object): Promise<Answer> {
    const { agent, servers } = this;
    for (let attempt = 1; ; attempt++) {
      const addresses = servers.flatMap(({ state }) => state ?? []);
      const { address: host, port } = addresses[this.turn++ % addresses.length];
      try {
        const sent = request({ host, port, path, method: "POST", agent }).end(JSON.stringify(body));
        const [response] = (await once(sent, "response")) as [IncomingMessage];
        const answer = await json(response);
        if (response.statusCode === 200) return answer as Answer;
        throw new Error(`${path} answered ${response.statusCode}: ${JSON.stringify(answer)}`);
      } catch (error) {
        if (attempt === ATTEMPTS) throw error;
        this.retries++;
      }
    }
  }

  close(): void {
    this.agent.destroy();
  }
}
