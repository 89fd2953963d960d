// The notebook widget: marks are shared with Python, which gives the hints and the verdicts.

function render({ model, el }) {
  const save = (changes) => {
    for (const [name, value] of Object.entries(changes)) model.set(name, value);
    model.save_changes();
  };
  const view = new BoardView(
    el,
    {
      changed: (marks) => save({ _marks: marks }),
      options: (auto, edit) => save({ auto_notes: auto, editing: edit }),
      hint: (marks, ruledOut) => model.send({ ask: "hint", marks, ruledOut }),
      paint: (cell, like) => model.send({ ask: "paint", cell, like }),
      travel: (back) => model.send({ ask: "travel", back }),
    },
    model.get("_board"),
    model.get("_marks"),
  );
  const follow = () => {
    view.find("[data-set=auto]").checked = model.get("auto_notes");
    view.find("[data-set=edit]").checked = model.get("editing");
    view.verdict = model.get("_verdict");
    if (view.board !== model.get("_board")) view.load(model.get("_board"), model.get("_marks"));
    view.set(model.get("_marks"), { tell: false });
    view.draw();
  };
  const answered = ({ marks, step }) => marks === view.marks && view.show(step);
  model.on("change", follow);
  model.on("msg:custom", answered);
  follow();
  return () => {
    model.off("change", follow);
    model.off("msg:custom", answered);
  };
}

export default { render };
