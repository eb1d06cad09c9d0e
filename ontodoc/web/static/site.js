// Keys that every page shares. An element with data-key is pressed, or focused, by that key.
document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input:not([type=checkbox]), textarea, select");
  if (event.repeat || event.altKey || event.isComposing) return;
  if (event.ctrlKey || event.metaKey) {
    if (event.key === "Enter") press(event, document.querySelector("[data-main]"));
  } else if (typing) {
    if (event.key === "Escape") event.target.blur();
  } else {
    press(event, document.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`));
  }
});

function press(event, element) {
  if (!element) return;
  event.preventDefault();
  if (element.matches("input, textarea")) element.focus();
  else element.click();
}

// A second press would meet the first one's change, and be taken for someone else's.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post" || event.defaultPrevented) return;
  if (form.dataset.sent) event.preventDefault();
  form.dataset.sent = "yes";
  setTimeout(() => delete form.dataset.sent, 3000);
});

for (const element of document.querySelectorAll("[data-script]")) element.hidden = element.dataset.script === "hide";
