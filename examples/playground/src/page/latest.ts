/**
 * Runs one job at a time. Requests that come meanwhile are answered by a single further run, so a
 * job that reads the sliders as it starts never works on a setting that they have left.
 * @param job must not reject
 */
export function latestOnly(
  job: () => Promise<void>,
  onBusy: (isBusy: boolean) => void,
): () => void {
  let isRunning = false;
  let isWanted = false;
  return async () => {
    isWanted = true;
    if (isRunning) return;
    onBusy((isRunning = true));
    while (isWanted) {
      isWanted = false;
      await job();
    }
    onBusy((isRunning = false));
  };
}
