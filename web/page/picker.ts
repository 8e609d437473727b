// Files that the user chooses or drops.

import { byId } from "./dom.js";

function acceptDrops(open: (files: File[]) => void): void {
  const holdsFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;
  ondragover =
    ondragleave =
    ondrop =
      (event): void => {
        if (!holdsFiles(event)) return;
        event.preventDefault();
        document.body.classList.toggle("dragging", event.type === "dragover");
        if (event.type !== "drop") return;
        open([...(event.dataTransfer?.files ?? [])]);
        byId("corpus").scrollIntoView();
      };
}

export function acceptFiles(open: (files: File[]) => void): void {
  const picker = byId<HTMLInputElement>("file");
  byId("pick").onclick = (): void => picker.click();
  picker.onchange = (): void => {
    open([...(picker.files ?? [])]);
    // Choosing the same file again, perhaps once it is mended, is then a change too.
    picker.value = "";
  };
  acceptDrops(open);
}
