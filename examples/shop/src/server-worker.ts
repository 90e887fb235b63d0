// A server's process. It tells its parent which port it has.
import { shopServer } from "./server";

process.on("disconnect", () => process.exit());
const server = shopServer(process.argv[2]);
server.listen(0, "127.0.0.1", () => process.send?.(server.address()));
