// The notebook widget: the game is shared with Python, which gives the hints and does the editing.

// A restarted kernel never answers, so a live one acknowledges each request before it starts work.
const PATIENCE = { toHear: 3_000, toAnswer: 90_000 };
const SILENT = "The kernel is busy, or has been restarted. If it was restarted, run this cell again.";

// Python renews the still picture below the board, but JupyterLab forgets which output that is once the page
// has been reloaded. So the picture is also put into the notebook from here.
function keepStill(model, data) {
  for (const { outputs } of model.widget_manager?.context?.model?.cells ?? []) {
    for (let at = 0; at < (outputs?.length ?? 0); at++) {
      const html = String(outputs.get(at).data["text/html"] ?? "");
      if (html.includes(model.get("_still")) && html !== data["text/html"]) outputs.set(at, { output_type: "display_data", data, metadata: {} });
    }
  }
}

function render({ model, el }) {
  const asker = Math.random(), edits = [], listening = new AbortController();
  let isEditing = false, timer;

  const save = (changes) => {
    for (const [name, value] of Object.entries(changes)) model.set(name, value);
    model.save_changes();
  };
  const silent = () => {
    if (!view.isAsking()) view.show(null);
    view.notify(SILENT);
  };
  const wait = (milliseconds) => {
    clearTimeout(timer);
    view.notify("");
    timer = milliseconds && setTimeout(silent, milliseconds);
  };
  const send = (request) => {
    wait(PATIENCE.toHear);
    model.send({ ...request, asker });
  };
  // Edits that are made while Python is still judging earlier ones are sent together afterwards.
  const sendEdits = () => {
    if (isEditing || !edits.length) return;
    isEditing = true;
    if (edits.some((edit) => edit.do === "complete")) view.describe("Completing...");
    send({ edits: edits.splice(0) });
  };
  const answered = (answer) => {
    if (answer.still) return keepStill(model, answer.still);
    if (answer.asker !== asker) return;
    wait(answer.heard ? PATIENCE.toAnswer : 0);
    if (answer.step && view.isHintWanted && answer.marks === marksOf(view.state)) view.show(answer.step);
    if (answer.edited) {
      isEditing = false;
      view.draw();
      sendEdits();
    }
  };

  const shared = () => stateOf(model.get("_marks"), model.get("_dots"));
  const host = {
    changed: ({ state }) => save({ _marks: marksOf(state), _dots: dotsOf(state) }),
    options: (auto, edit) => save({ auto_notes: auto, editing: edit }),
    hint: (marks, ruledOut) => send({ marks, ruledOut }),
    solves: (stars) => (String(model.get("_checked").stars) === String(stars) ? model.get("_checked").solved : undefined),
    edit: (edit) => edits.push(edit) && sendEdits(),
    signal: listening.signal,
  };
  const view = new BoardView(el, host, model.get("_board"), shared());
  const follow = () => {
    const board = model.get("_board");
    view.option("auto").checked = model.get("auto_notes");
    view.option("edit").checked = model.get("editing");
    view.verdict = model.get("_verdict");
    if (board.serial !== view.board.serial) view.history = new History();
    if (board !== view.given) view.load(board, shared());
    if (shared() !== view.state) {
      view.history.record(view.state, shared());
      Object.assign(view, { state: shared(), step: null });
    }
    view.draw();
  };
  // The model fires an event for each attribute that changes, and a move changes two, so wait for both.
  const followSoon = () => queueMicrotask(follow);

  el.insertAdjacentHTML("beforeend", `<style>.${model.get("_still")} { display: none; }</style>`);
  model.on("change", followSoon);
  model.on("msg:custom", answered);
  shield(el, listening.signal);
  follow();
  return () => {
    clearTimeout(timer);
    model.off("change", followSoon);
    model.off("msg:custom", answered);
    listening.abort();
  };
}

export default { render };
