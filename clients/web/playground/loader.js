/** All that the API reference runs until its playground is opened. */

const panel = /** @type {HTMLDetailsElement} */ (document.getElementById("playground"));
let hasBegun = false;

async function loadIfOpen() {
  if (!panel.open || hasBegun) return;
  hasBegun = true;
  const notice = /** @type {HTMLElement} */ (panel.lastElementChild);
  try {
    const { playground } = await import("./index.js");
    notice.replaceWith(await playground());
  } catch (error) {
    notice.textContent = notice.dataset.failed ?? "";
    throw error;
  }
}

function open() {
  panel.open = true;
}

function openIfLinked() {
  if (location.hash === "#playground") open();
}

panel.addEventListener("toggle", loadIfOpen);
document.querySelector("nav [href='#playground']")?.addEventListener("click", open);
addEventListener("hashchange", openIfLinked);
openIfLinked();
loadIfOpen();
