// Stops keys and clicks in the widget from reaching the notebook, where they would cut, move and merge cells.

const NO_SHORTCUTS = "data-lm-suppress-shortcuts";

// The keys that Jupyter may have: run the cell, save, open the command palette, and function keys.
function isForJupyter({ key, shiftKey, ctrlKey, metaKey, altKey }) {
  const isCommand = ctrlKey || metaKey;
  if (key === "Enter") return isCommand || shiftKey || altKey;
  return /^F\d/.test(key) || (isCommand && !altKey && key.toLowerCase() === (shiftKey ? "c" : "s"));
}

function shield(root, signal) {
  // Jupyter may see a key before the widget does. Some shortcuts match the focused element itself,
  // so that is where the attribute goes. Left on an ancestor, it would turn off the others for good.
  let marked;
  const mark = (event) => {
    marked?.removeAttribute(NO_SHORTCUTS);
    marked = root.contains(event.target) && !isForJupyter(event) ? event.target : null;
    marked?.setAttribute(NO_SHORTCUTS, "");
  };
  addEventListener("keydown", mark, { capture: true, signal });
  root.addEventListener("keydown", (event) => isForJupyter(event) || event.stopPropagation(), { signal });
  // After a press with Shift, or of the right button, Jupyter would take the focus for the cell.
  for (const type of ["mousedown", "contextmenu"]) root.addEventListener(type, (event) => event.stopPropagation(), { signal });
}
