import { find } from "./dom";

/** Takes files that are dropped anywhere on the page, which the browser would leave to open them. */
export function onDrop(take: (files: File[]) => void): void {
  const highlight = (isOver: boolean): boolean => find(".drop").classList.toggle("over", isOver);
  addEventListener("dragover", (event) => {
    event.preventDefault();
    highlight(true);
  });
  addEventListener("dragleave", () => highlight(false));
  addEventListener("drop", (event) => {
    event.preventDefault();
    highlight(false);
    if (event.dataTransfer?.files.length) take(Array.from(event.dataTransfer.files));
  });
}
