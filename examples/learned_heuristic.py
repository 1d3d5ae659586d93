"""Learns a heuristic for the 15-puzzle, searches with it, and compares it with the built-in ones.

Run it with: pip install . scikit-learn && python examples/learned_heuristic.py
"""

import argparse

import numpy as np
from numpy.typing import NDArray
from sklearn.neural_network import MLPRegressor

import tilesolve

Boards = NDArray[np.int16]


def features(boards: Boards) -> NDArray[np.float32]:
    """For each cell and each tile, 1 if the tile is there."""
    tiles = boards.reshape(len(boards), -1)
    return np.eye(tiles.shape[1], dtype=np.float32)[tiles].reshape(len(boards), -1)


def training_boards(size: str, count: int) -> Boards:
    """Random boards are all far from the goal, and a search must find its way near it too."""
    walks = range(2, 82, 2)
    near = [tilesolve.generate(size, count // 2 // len(walks), seed=n, walk=n) for n in walks]
    return np.concatenate([*near, tilesolve.generate(size, count // 2, seed=1)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", default="4x4")
    parser.add_argument("--boards", type=int, default=80_000, help="how many to learn from")
    arguments = parser.parse_args()

    boards = training_boards(arguments.size, arguments.boards)
    lengths = tilesolve.solve_many(boards, columns=["path_length"], progress=True)["path_length"]

    network = MLPRegressor(hidden_layer_sizes=(128, 32), early_stopping=True, tol=1e-3)
    network.set_params(n_iter_no_change=3, random_state=1).fit(features(boards), lengths)

    def learned(batch: Boards) -> NDArray[np.float32]:
        return np.asarray(network.predict(features(batch)))

    unseen = tilesolve.generate(arguments.size, 100, seed=2)
    found = tilesolve.solve_many(unseen, heuristic=learned, batch=10, weight=1.5)
    grades = tilesolve.verify(unseen, found["moves"])
    shortest = np.sum(grades["verdict"] == "optimal")
    print(f"{shortest} of {len(unseen)} paths are shortest.")
    print(f"On average a path has {grades['excess'].mean():.1f} moves too many.\n")

    built_in = ["manhattan", "linear-conflict", "pdb"]
    figures = ["heuristic", "mean_error", "mean_length", "length_ratio", "mean_expanded"]
    print(tilesolve.compare(unseen, [learned, *built_in], batch=10, weight=1.5, columns=figures))


if __name__ == "__main__":
    main()
