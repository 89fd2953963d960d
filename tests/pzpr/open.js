// Opens each text of a JSON list with the puzz.link engine, and reports what the engine makes of it.
const pzpr = require("pzpr");

const opened = JSON.parse(require("fs").readFileSync(0, "utf8")).map((text) => {
  const puzzle = new pzpr.Puzzle().open(text);
  puzzle.metadata.comment = "A comment goes into the file.";
  const rooms = puzzle.board.roommgr.components;
  return {
    stars: puzzle.board.starCount.count,
    rooms: Array.from(puzzle.board.cell, (cell) => rooms.indexOf(cell.room)),
    complete: puzzle.check(true).complete,
    link: puzzle.getURL(),
    file: puzzle.getFileData(),
    history: puzzle.getFileData(pzpr.parser.FILE_PZPR, { history: true }),
  };
});
console.log(JSON.stringify(opened));
