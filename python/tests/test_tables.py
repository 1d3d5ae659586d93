"""Arrays in, tables out."""

import doctest
import json
import logging
import pickle
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path

import numpy as np
import oracle
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import tilesolve as ts
from tilesolve import _api, _arrays

HARDEST = [[8, 6, 7], [2, 5, 4], [3, 0, 1]]
LENGTHS = {"algorithm": "lookup", "columns": ["path_length"]}


def as_text(values):
    return ["" if value is None else str(value) for value in values.tolist()]


@pytest.mark.parametrize("module", [ts, _api, _arrays])
def test_the_docstrings_are_true(module):
    outcome = doctest.testmod(module)
    assert outcome.attempted
    assert not outcome.failed


@pytest.mark.parametrize("page", ["python.md", "grading.md"])
def test_the_manual_is_true(page):
    manual = Path(__file__).parents[2] / "docs" / page
    outcome = doctest.testfile(str(manual), module_relative=False, encoding="utf-8")
    assert outcome.attempted
    assert not outcome.failed


@pytest.mark.parametrize(
    "board",
    [
        "8 6 7/2 5 4/3 0 1",
        "867254301",
        "8 6 7\n2 5 4\n3 x 1",
        ["8 6 7", "2 5 4", "3 _ 1"],
        HARDEST,
        oracle.flat(HARDEST),
        np.array(HARDEST, np.uint8),
        np.array(HARDEST, float),
        list(np.array(HARDEST)),
        pd.Series(oracle.flat(HARDEST)),
    ],
)
def test_a_board_in_any_form(board):
    result = ts.solve(board)
    assert (result.board, result.status, result.path_length) == ("8 6 7/2 5 4/3 0 1", "optimal", 31)
    assert type(result.path_length) is int
    assert oracle.replay(oracle.flat(HARDEST), 3, result.moves) == oracle.ordered(9)


@pytest.mark.parametrize(
    ("board", "why"),
    [
        ("1 2 3/4 5 5/7 8 0", "tile 5 appears twice"),
        ([[1, 2, 3], [4, 5], [7, 8, 0]], "row 2 has 2 tiles"),
        ([1, 2, 3, 4, 5, 6, 7, 8, 9], "tile 9 is too high"),
        ([1, 2, 3, 4, 5, 6, 7, 8, -1], "'-1' is not a tile"),
        ([1, 2, 3, 4, 5, 6, 7, 8, 2**70], "is not a tile"),
        ([1, 2, 3, 4, 5, 0], "--size"),
        ([1, 2, 3, 4, 5, 6, 7, 8.5, 0], "."),
        (np.zeros((2, 3, 3), int), "."),
        ("", "no board"),
        (None, "no board"),
    ],
)
def test_a_bad_board_is_an_error_alone_and_a_row_among_others(board, why):
    with pytest.raises(ValueError, match=why):
        ts.solve(board, columns="moves")
    table = ts.solve_many([board, HARDEST])
    assert table["status"].tolist() == ["invalid", "optimal"]
    assert table["path_length"].tolist() == [None, 31]


def test_no_path_differs_from_a_path_of_no_moves():
    table = ts.solve_many(["123456780", "213456780"])
    assert table["moves"].tolist() == ["", None]
    assert table["path_length"].tolist() == [0, None]
    unsolvable = ts.solve("213456780", columns=["path_length"])
    assert vars(unsolvable) == {"path_length": None}


def test_columns_keep_their_types_with_nothing_in_them():
    for boards in ([], np.empty((0, 3, 3), int), ["213456780"]):
        table = ts.solve_many(boards)
        assert {len(values) for values in table.values()} == {len(boards)}
        assert (table["path_length"].dtype, table["moves"].dtype) == (np.int64, object)


@pytest.mark.parametrize("options", [LENGTHS, {}])
@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", ">i4", "u4", "i8", ">u8"])
def test_any_integer_type_and_layout(dtype, options):
    boards = oracle.shuffled(100, 3, 3, seed=1).astype(dtype)
    for view in (boards, boards[::-3], np.asfortranarray(boards), boards.transpose(0, 2, 1)):
        for given in (view, view.reshape(-1, 9)):
            assert ts.solve_many(given, **options)["path_length"].tolist() == oracle.shortest(view)


@pytest.mark.parametrize("options", [LENGTHS, {"columns": "path_length"}])
@pytest.mark.parametrize(("height", "width"), [(2, 2), (2, 3), (4, 2)])
def test_other_shapes_and_goals(height, width, options):
    boards = oracle.shuffled(10_000, height, width, seed=2)
    goal = oracle.shuffled(1, height, width, seed=3)[0]
    table = ts.solve_many(boards, goal=goal, **options)
    assert table["path_length"].tolist() == oracle.shortest(boards, oracle.flat(goal))


@pytest.mark.parametrize("tile", [4, -1, 9, 2**16 + 8, 2**40])
def test_one_bad_tile_in_an_array_costs_one_row(tile):
    boards = oracle.shuffled(5000, 3, 3, seed=4)
    wanted = oracle.shortest(boards)
    boards[4500], wanted[4500] = [[1, 2, 3], [4, 5, 6], [7, tile, 0]], None
    assert ts.solve_many(boards, **LENGTHS)["path_length"].tolist() == wanted


def test_a_data_frame_brings_its_goals_and_columns():
    frame = pd.DataFrame(
        {
            "id": [7, 8, 9],
            "board": ["1 2/0 3", [[1, 0], [2, 3]], None],
            "goal": [None, "first", "last"],
            "note": ['=a,"b"\n\0é', "", "007"],
        }
    )
    table = ts.solve_many(frame, columns=["id", "moves", "note"])
    assert {name: values.tolist() for name, values in table.items()} == {
        "id": [7, 8, 9],
        "moves": ["r", "l", None],
        "note": ['=a,"b"\n\0é', "", "007"],
    }


@pytest.mark.parametrize(
    "frame_of", [dict, pl.DataFrame, pa.table, lambda it: pd.DataFrame(it, dtype=object)]
)
def test_any_frames_columns_come_back_as_they_went_in(frame_of):
    own = {"model": ["3.1", "3.10"], "id": [2**60 + 1, None], "flag": [True, False]}
    frame = frame_of({**own, "board": ["1 2/0 3", "1 2/3 0"]})
    table = ts.solve_many(frame)
    assert {name: table[name].tolist() for name in own} == own
    assert pl.DataFrame(table)["moves"].to_list() == pa.table(table)["moves"].to_pylist()
    assert table["moves"].tolist() == ["r", ""]
    steps = ts.solve_many(frame, each_state=True, columns="model,step")
    assert {name: values.tolist() for name, values in steps.items()} == {
        "model": ["3.1", "3.1", "3.10"],
        "step": [0, 1, 0],
    }


def test_a_frame_may_have_an_index_and_a_tile_to_a_column():
    tiles = {f"t{cell}": [tile] for cell, tile in enumerate([*range(1, 15), 0, 15])}
    frame = pd.DataFrame({"id": ["a"], **dict(sorted(tiles.items()))}).set_index("id")
    table = ts.solve_many(frame, columns="id,moves")
    assert (table["id"].tolist(), table["moves"].tolist()) == (["a"], ["r"])


def test_a_parquet_files_columns_keep_their_values(tmp_path):
    own = {
        "small": pa.array([7, None], pa.int8()),
        "huge": pa.array([2**64 - 1, 0], pa.uint64()),
        "far": pa.array([float("inf"), 0.1], pa.float32()),
        "raw": [b"\xff\x00", None],
        "price": [Decimal("1.50"), None],
        "at": [datetime(2024, 3, 4, 5, 6, 7, 8), None],
        "kind": pa.array(["12", "3.10"]).dictionary_encode(),
        "nested": [{"a": [1]}, None],
    }
    given = pa.table({**own, "board": ["1 2/0 3"] * 2})
    pq.write_table(given, tmp_path / "typed.parquet")
    table = ts.read(tmp_path / "typed.parquet")
    assert {name: values.tolist() for name, values in table.items()} == given.to_pydict()


def test_no_path_is_never_taken_for_no_moves_once_the_mask_is_lost():
    lengths = ts.solve_many(["213456780", "123456780"])["path_length"]
    assert np.asarray(lengths).tolist() == [-1, 0]


def test_a_rank_too_large_for_a_machine_word_is_exact():
    board = list(range(24, -1, -1))
    table = ts.solve_many([board, "1 2/3 0", "bad"], algorithm="construct", columns=["rank"])
    assert table["rank"].tolist() == [15511210043330985984000000 - 1, 9, None]


def test_a_board_may_give_several_rows_and_a_cell_a_list():
    table = ts.solve_many(["1 0/3 2", "bad"], each_state=True, columns="row,Step,tiles")
    assert table["row"].tolist() == [1, 1, 2]
    assert table["Step"].tolist()[:2] == [0, 1]
    assert table["tiles"].tolist() == [[1, 0, 3, 2], [1, 2, 3, 0], None]
    with pytest.raises(ValueError, match="solve_many"):
        ts.solve("1 0/3 2", each_state=True)
    assert ts.solve("1 0/3 2", columns="+rank").rank == 7


def test_every_column_is_the_commands(command, tmp_path):
    path = tmp_path / "boards.txt"
    boards = oracle.shuffled(200, 3, 3, seed=5)
    np.savetxt(path, boards.reshape(-1, 9), "%d")
    defaults = list(command("solve", path))
    assert list(ts.solve_many(boards)) == defaults
    names = [name for name in defaults if name not in ("time_ns", "source")]
    names += ["rank", "best_moves", "solution_count", "initial_h", "weight"]
    flags = ["--heuristic=manhattan", "--notation=compact", "--weight=1.5", "--max-nodes=300"]
    wanted = command("solve", path, *flags, f"--columns={','.join(names)}")
    options = {"heuristic": "manhattan", "notation": "compact", "weight": 1.5, "max_nodes": 300}
    for given in (boards, path):
        table = ts.solve_many(given, columns=names, timeout=timedelta(minutes=1), **options)
        assert {name: as_text(values) for name, values in table.items()} == wanted


@pytest.mark.parametrize(
    ("options", "error", "why"),
    [
        ({"algoritm": "bfs"}, TypeError, "unexpected keyword argument 'algoritm'"),
        ({"output": "rows.csv"}, TypeError, "unexpected keyword"),
        ({"algorithm": "astra"}, ValueError, "did you mean 'astar'"),
        ({"algorithm": "bfs", "heuristic": "pdb"}, ValueError, "bfs takes no heuristic"),
        ({"heuristic": "manhatan"}, ValueError, "did you mean 'manhattan'"),
        ({"heuristic": 5}, TypeError, "a name or a function"),
        ({"columns": ["lenght"]}, ValueError, "unknown column"),
        ({"columns": []}, ValueError, "empty list"),
        ({"threads": 0, **LENGTHS}, ValueError, "the least is 1"),
        ({"weight": True}, ValueError, "needs a value"),
        ({"optimal": "yes"}, ValueError, "true or false"),
        ({"delimiter": ";"}, ValueError, "only to files"),
        ({"batch": 10}, ValueError, "only to a function"),
    ],
)
def test_a_bad_option_is_named(options, error, why):
    with pytest.raises(error, match=why):
        ts.solve_many(np.array([HARDEST]), **options)


@pytest.mark.parametrize("boards", ["123456780", oracle.ordered(9), np.arange(9), 5])
def test_one_board_is_not_taken_for_many(boards):
    with pytest.raises(TypeError):
        ts.solve_many(boards)


@pytest.mark.parametrize(
    "options", [{"size": "4x4"}, {"size": "2x5", "walk": 30}, {"depth": 12, "unsolvable": 0.5}]
)
def test_generate_gives_the_commands_boards(command, options):
    flags = [f"--{name}={value}" for name, value in options.items()]
    [(first, others)] = command("generate", "--count=30", "--seed=6", *flags).items()
    wanted = [[list(map(int, row.split())) for row in it.split("/")] for it in (first, *others)]
    assert ts.generate(count=30, seed=6, **options).tolist() == wanted


def test_generate_at_its_limits():
    assert ts.generate((2, 5), 0).shape == (0, 2, 5)
    assert oracle.flat(np.sort(ts.generate("128x128"), axis=None)) == tuple(range(128 * 128))
    every = {oracle.flat(board) for board in ts.generate("2x3", all=True)}
    assert every == set(oracle.distances(oracle.ordered(6), 3))
    with pytest.raises(ValueError, match="memory"):
        ts.generate("4x4", 10**12)


def test_read_keeps_each_columns_type(tmp_path):
    path = tmp_path / "boards.csv"
    path.write_text(
        "code,board,length,share,id,error\n007,123456708,1,0.5,12e999,a\n8,123456078,,2,5,b\n"
    )
    assert {name: values.tolist() for name, values in ts.read(path).items()} == {
        "board": ["1 2 3/4 5 6/7 0 8", "1 2 3/4 5 6/0 7 8"],
        "code": ["007", "8"],
        "length": [1, None],
        "share": [0.5, 2.0],
        "id": ["12e999", "5"],
        "error": ["a", "b"],
    }


def test_read_accounts_for_goals_and_bad_records(tmp_path):
    records = [
        {"board": "1 0/2 3", "goal": "0 1/2 3", "seen": True, "tags": [1, 2]},
        {"board": "1 2/0 3", "goal": "1 2/3 0", "seen": False, "tags": []},
        {"board": "1 1/0 3", "goal": "1 2/3 0", "seen": None, "tags": None},
    ]
    path = tmp_path / "boards.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    table = ts.read(path)
    assert table["board"].tolist() == ["1 0/2 3", "1 2/0 3", None]
    assert table["seen"].tolist() == [True, False, None]
    assert table["tags"].tolist() == [[1, 2], [], None]
    assert "line 3: tile 1 appears twice" in table["error"][2]
    assert ts.solve_many(table)["moves"].tolist() == ["l", "r", None]


def test_read_refuses_what_it_cannot_finish(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"):
        ts.read(tmp_path / "absent")
    (tmp_path / "prose.txt").write_text("no boards\nat all\n")
    with pytest.raises(ValueError, match=r"prose\.txt"):
        ts.read(tmp_path / "prose.txt")


def test_verify_takes_paths_and_lengths():
    boards = ["123456708"] * 3 + ["213456780"]
    wanted = ["optimal", "correct", "wrong", "correct"]
    assert ts.verify(boards, ["r", list("lrr"), None, "unsolvable"])["verdict"].tolist() == wanted
    numbers = [[8], [7, 7, 8], [5], -1]
    assert ts.verify(boards, numbers, notation="numbers")["verdict"].tolist() == wanted
    lengths = ts.verify(boards, np.array([1, 3, 2, -1]))
    assert lengths["verdict"].tolist() == ["optimal", "wrong", "wrong", "correct"]
    assert ts.verify(ts.solve_many(boards))["verdict"].tolist() == ["optimal"] * 3 + ["correct"]
    with pytest.raises(ValueError, match="4 rows, but 'moves' has 1"):
        ts.verify(boards, ["r"])


def test_verify_takes_a_key(tmp_path):
    key = tmp_path / "key.csv"
    key.write_text("id,board\n1,123456708\n2,123456078\n3,123450786\n")
    assert ts.verify(["r", "r"], key=key)["verdict"].tolist() == ["optimal", "wrong", "missing"]
    given = {"id": [3, 1], "moves": ["d", "r"], "seconds": [0.5, 2.5]}
    table = ts.verify(given, key=key, on="id")
    assert table["verdict"].tolist() == ["optimal", "missing", "optimal"]
    assert table["seconds"].tolist() == [2.5, None, 0.5]
    assert table["id"].tolist() == [1, 2, 3]
    assert "line" not in table


def test_verify_gives_a_row_for_each_state():
    given = {"board": ["123456708", "123456078"], "moves": ["r", "rr"], "who": ["a", "b"]}
    table = ts.verify(given, each_state=True, columns="who,progress")
    assert list(table) == ["who", "progress"]
    assert table["who"].tolist() == ["a", "a", "b", "b", "b"]
    assert table["progress"].tolist() == [0, 1, 0, 0.5, 1]


def test_verify_gives_a_line_for_each_group():
    given = {"board": ["123456708"] * 3, "model": ["a", "b", "a"]}
    table = ts.verify(given, ["r", "lrr", "u"], by="model")
    assert table["model"].tolist() == ["a", "b"]
    assert table["solved_share"].tolist() == [0.5, 1.0]


def test_compare_gives_the_commands_figures(command, tmp_path):
    path = tmp_path / "boards.txt"
    boards = ts.generate("3x3", 50, seed=7)
    np.savetxt(path, boards.reshape(-1, 9), "%d")
    flags = ["--heuristics=manhattan,pdb", "--weight=1,2", "--by-depth", "--format=csv"]
    wanted = command("compare", path, *flags)
    table = ts.compare(boards, ["manhattan", "pdb"], weight=[1, 2], by_depth=True)
    assert list(table) == list(wanted)
    for name in ("heuristic", "depth", "boards"):
        assert as_text(table[name]) == wanted[name]
    for name in ("weight", "mean_length", "mean_expanded", "h_share"):
        assert table[name].tolist() == pytest.approx(list(map(float, wanted[name])), abs=1e-6)


def test_compare_scores_a_column_of_estimates():
    boards = ts.generate("3x3", 50, seed=8)
    given = {"board": boards, "guess": np.array(oracle.shortest(boards)) + 0.25}
    table = pd.DataFrame(ts.compare(given, "zero", no_search=True, estimates="guess"))
    assert table.set_index("heuristic").mean_error["guess"] == 0.25


def test_results_print_well_and_can_be_pickled():
    table = ts.solve_many(["123456708"] * 11 + ["213456780"], columns="row,path_length,moves")
    lines = repr(table).splitlines()
    assert lines[:2] == ["row  path_length  moves", "  1            1  r"]
    assert lines[-2:] == [" 12           --  --", "[12 rows]"]
    html = ts.solve_many({"board": ["123456708"], "<b>": ["a&b"]})._repr_html_()
    assert "<th>&lt;b&gt;</th>" in html
    assert "<td>a&amp;b</td>" in html
    assert table._repr_html_().count("<tr>") == len(lines) - 1
    assert repr(pickle.loads(pickle.dumps(table))) == repr(table)
    result = ts.solve("123456708", columns=["status", "moves", "error"])
    assert repr(pickle.loads(pickle.dumps(result))) == "Result(status='optimal', moves='r')"


def test_summaries_and_warnings_go_to_the_logger(caplog):
    with caplog.at_level(logging.INFO, "tilesolve"), pytest.warns(ts.TilesolveWarning):
        ts.compare(["123456708", "213456780"], "manhattan")
    said = {(record.levelname, record.message) for record in caplog.records}
    assert ("WARNING", "Left out: 1 unsolvable board.") in said
    assert any(level == "INFO" and "compared on 1 board" in text for level, text in said)


def test_goals_that_many_boards_meet_and_every_shortest_path():
    twins = np.array([[[1, 1, 1], [2, 2, 2], [0, 3, 3]]])
    assert ts.solve_many(twins, goal=[[1, 1, 1], [2, 2, 2], [3, 3, 0]])["moves"][0] == "rr"
    assert ts.solve("0 1 2/4 5 3/7 8 6", goal=[1, 2, 3, *"??????"]).moves == "rrd"
    assert ts.verify(["2 1 3/4 5 6/7 8 0"], ["lr"], goal="rows")["excess"][0] == 2
    boards = {"id": [7, 8], "board": ["8 6 7/2 5 4/3 0 1", "1 2 3/4 5 6/7 8 0"]}
    table = ts.solve_many(boards, solutions="all")
    assert table["solution"].tolist() == [*range(1, 41), 1]
    assert table["id"].tolist() == [7] * 40 + [8]
