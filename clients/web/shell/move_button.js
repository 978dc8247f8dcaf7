import { button } from "../ui/buttons.js";
import { load } from "../ui/load.js";
import { words } from "../words/common.js";

/** @param {string} [room] Where the other device should go. */
export function moveDeviceButton(room) {
  return button(words.moveDevice, async () => {
    /** @type {typeof import("./transfer.js")} */
    const { offerTransfer } = await load(import.meta.resolve("./transfer.js"));
    await offerTransfer(room);
  });
}
