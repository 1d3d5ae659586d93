"""Plain, slow answers that share no code with the package."""

import functools
from collections import deque

import numpy as np

STEPS = {"u": (-1, 0), "d": (1, 0), "l": (0, -1), "r": (0, 1)}


def flat(board):
    return tuple(np.ravel(board).tolist())


def ordered(cells):
    return (*range(1, cells), 0)


def replay(board, width, moves):
    """The board after the moves, or None if one leaves it."""
    tiles = list(board)
    row, column = divmod(tiles.index(0), width)
    for move in moves:
        blank = row * width + column
        row, column = row + STEPS[move][0], column + STEPS[move][1]
        if not (0 <= row < len(tiles) // width and 0 <= column < width):
            return None
        tiles[blank], tiles[row * width + column] = tiles[row * width + column], 0
    return tuple(tiles)


@functools.cache
def distances(goal, width):
    found, queue = {goal: 0}, deque([goal])
    while queue:
        board = queue.popleft()
        for move in STEPS:
            child = replay(board, width, move)
            if child and child not in found:
                found[child] = found[board] + 1
                queue.append(child)
    return found


def shortest(boards, goal=None):
    """None for a board that cannot reach the goal."""
    _, height, width = np.shape(boards)
    known = distances(goal or ordered(height * width), width)
    return [known.get(flat(board)) for board in boards]


def shuffled(count, height, width, seed):
    """About half of these are solvable."""
    tiles = np.tile(np.arange(height * width), (count, 1))
    return np.random.default_rng(seed).permuted(tiles, axis=1).reshape(count, height, width)


def manhattan(boards):
    width, tiles = boards.shape[2], boards.reshape(len(boards), -1)
    cell, home = np.arange(tiles.shape[1]), tiles - 1
    away = abs(cell // width - home // width) + abs(cell % width - home % width)
    return (away * (tiles > 0)).sum(axis=1)


def assert_reach_the_goal(boards, paths):
    assert len(boards) == len(paths)
    for board, path in zip(boards, paths, strict=True):
        assert replay(flat(board), board.shape[1], path) == ordered(board.size)
