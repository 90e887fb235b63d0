/** What the project aims for. A long job is one that takes `longSeconds` on one thread. */
export const TARGETS = { lead: 2, twoThreads: 1.7, longSeconds: 3, importSeconds: 0.1 };

/** Two threads may cost a short job this share, and this many seconds, before it is more than noise. */
const NOISE = { share: 0.15, seconds: 0.02 };

/** How many times as fast we are as a peer, on one thread and, if either can use them, on two. */
export function leadOver(result, peer) {
  const usesTwo = peer.kind !== "recorded" && (result.two ?? peer.two);
  return [
    peer.seconds / result.seconds,
    ...(usesTwo ? [(peer.two ?? peer.seconds) / (result.two ?? result.seconds)] : []),
  ];
}

/** The targets that a result misses, each in a few words. */
export function missesOf(result) {
  if (result.error) return ["it failed"];
  const { name, seconds, two, peers } = result;
  const misses = [];
  const timed = peers.filter((peer) => peer.seconds);
  for (const [index, threads] of ["one thread", "two threads"].entries()) {
    const [closest] = timed
      .map((peer) => ({ peer, lead: leadOver(result, peer)[index] }))
      .filter(({ lead }) => lead < TARGETS.lead)
      .sort((a, b) => a.lead - b.lead);
    if (closest)
      misses.push(
        `${closest.lead.toPrecision(2)}× the speed of ${closest.peer.name} on ${threads}`,
      );
  }
  for (const peer of timed) if (peer.agrees === false) misses.push(`${peer.name}: ${peer.text}`);
  const isLong = seconds >= TARGETS.longSeconds;
  const isSlowed = two > seconds * (1 + NOISE.share) + NOISE.seconds;
  if (isSlowed || (isLong && seconds / two < TARGETS.twoThreads))
    misses.push(`two threads give ${(seconds / two).toFixed(2)}× one`);
  if (name.startsWith("import/") && seconds >= TARGETS.importSeconds) misses.push("slow to import");
  return misses;
}
