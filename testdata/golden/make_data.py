#!/usr/bin/python3
"""Computes the .npy files of the golden cases with NumPy, without running any kernel.

    make_data.py            rewrites the files beside this script
    make_data.py --check    fails unless they are exactly what this script gives

Sums run in a fixed order and use only correctly rounded operations, so every machine gets the same
bytes.
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]
Files = dict[str, Array]

WORD = 2**64


def splitmix64(seed: int) -> Iterator[int]:
    state = seed
    while True:
        state = (state + 0x9E3779B97F4A7C15) % WORD
        z = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 % WORD
        z = (z ^ z >> 27) * 0x94D049BB133111EB % WORD
        yield z ^ z >> 31


def random(dtype: npt.DTypeLike, shape: tuple[int, ...], seed: int, low: float,
           high: float) -> Array:
    """What `random = { seed, min = low, max = high }` gives, as docs/golden.md specifies it."""
    stream = splitmix64(seed)
    bits = [next(stream) for _ in range(int(np.prod(shape)))]
    if np.issubdtype(dtype, np.floating):
        values = [low + (z >> 11) / 2**53 * (high - low) for z in bits]
    else:
        values = [int(low) + z % (int(high) - int(low) + 1) for z in bits]
    return np.array(values, dtype=dtype).reshape(shape)


def floats(shape: tuple[int, ...], seed: int, low: float, high: float) -> Array:
    """A random float buffer, widened so that the reference is more precise than the kernel."""
    return random(np.float32, shape, seed, low, high).astype(np.float64)


def ordered_sum(values: Array, axis: int) -> Array:
    return np.asarray(np.cumsum(values, axis=axis).take(-1, axis=axis))


def saxpy() -> Files:
    x = np.array([0.5, -1.25, 3.1, 1000], dtype=np.float32)
    return {"x": x, "y_expected": np.float32(2) * x + np.array([1, 2, 3, 4], dtype=np.float32)}


def reduction() -> Files:
    groups = floats((16, 64), 1, 0, 1)
    return {"partial_sums": ordered_sum(groups, 1).astype(np.float32),
            "total": ordered_sum(groups.reshape(1, -1), 1).astype(np.float32)}


def matmul() -> Files:
    a, b = floats((24, 40), 2, -1, 1), floats((40, 16), 3, -1, 1)
    return {"product": ordered_sum(a[:, :, None] * b[None, :, :], 1).astype(np.float32)}


def convolution() -> Files:
    image = np.pad(floats((20, 30), 4, 0, 255), 1, mode="edge")
    weights = np.array([[1, 2, 0], [3, 6, 1], [0, 2, 1]]) / 16
    windows = np.lib.stride_tricks.sliding_window_view(image, (3, 3))
    products = (windows * weights[::-1, ::-1]).reshape(20, 30, 9)
    return {"blurred": ordered_sum(products, 2).astype(np.float32)}


def histogram() -> Files:
    pixels = random(np.uint8, (4096,), 5, 0, 255)
    return {"bins": np.bincount(pixels // 8, minlength=32).astype(np.uint32)}


def scan() -> Files:
    return {"sums": np.cumsum(random(np.int32, (512,), 6, -1000, 1000)).astype(np.int32)}


def pipeline() -> Files:
    def grey(seed: int) -> Array:
        rgba = random(np.uint8, (256, 4), seed, 0, 255).astype(np.int64)
        return np.asarray((rgba @ np.array([77, 150, 29, 0]) + 128) // 256, dtype=np.uint8)

    return {"grey_1": grey(7), "grey_2": grey(8)}


def diamond() -> Files:
    image = random(np.uint8, (16, 24), 9, 0, 255).astype(np.int64)
    squared = np.pad(image**2 // 255, 1, mode="edge")
    across = squared[1:-1, 2:] - squared[1:-1, :-2]
    down = squared[2:, 1:-1] - squared[:-2, 1:-1]
    return {"edges": (abs(across) + abs(down)).astype(np.int16)}


def binary() -> Files:
    x, y = random(np.int32, (256,), 10, -500, 500), random(np.int32, (256,), 11, -500, 500)
    return {"clamped": np.clip(3 * x + y, -1000, 1000).astype(np.int32)}


def normals() -> Files:
    cross = np.cross(floats((32, 3), 12, -1, 1), floats((32, 3), 13, -1, 1) - [0.5, 0, -2])
    length = np.sqrt(ordered_sum(cross * cross, 1))
    return {"normals": (cross / length[:, None]).astype(np.float32)}


def hashing() -> Files:
    keys = random(np.uint64, (32, 2), 14, 0, WORD - 1)
    mixed = (keys ^ keys >> np.uint64(33)) * np.uint64(0xFF51AFD7ED558CCD)
    return {"hashes": mixed ^ mixed >> np.uint64(33)}


def transpose() -> Files:
    matrix = random(np.int16, (16, 32), 15, -32768, 32767)
    return {"transposed": np.ascontiguousarray(matrix.T)}


def jacobi() -> Files:
    rod = floats((66,), 16, 0, 100)
    for _ in range(3):
        rod[1:-1] = (rod[:-2] + rod[2:]) / 2
    return {"relaxed": rod.astype(np.float32)}


def division() -> Files:
    numerators = np.array([1, -1, 0, 0, np.inf, 1, np.nan, 22], dtype=np.float32)
    denominators = np.array([0, 0, 0, -4, np.inf, -np.inf, 2, 7], dtype=np.float32)
    with np.errstate(divide="ignore", invalid="ignore"):
        quotients = numerators / denominators
    quotients[np.isnan(quotients)] = np.nan  # The sign of a computed NaN depends on the processor.
    return {"quotients": quotients}


CASES: list[Callable[[], Files]] = [
    saxpy, reduction, matmul, convolution, histogram, scan, pipeline, diamond, binary, normals,
    hashing, transpose, jacobi, division,
]


def holds(path: Path, array: Array) -> bool:
    if not path.exists():
        return False
    saved = np.load(path)
    return bool((saved.dtype, saved.shape, saved.tobytes())
                == (array.dtype, array.shape, array.tobytes()))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--check", action="store_true", help="compare instead of writing")
    check = parser.parse_args().check

    root = Path(__file__).parent
    files = {root / case.__name__ / f"{name}.npy": array
             for case in CASES for name, array in case().items()}
    if not check:
        for path, array in files.items():
            np.save(path, array)
    faults = [f"{path}: differs from what this script gives"
              for path, array in files.items() if not holds(path, array)]
    faults += [f"{path}: not made by this script"
               for path in sorted(root.rglob("*.npy")) if path not in files]
    print("\n".join(faults) or f"{len(files)} files are up to date")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
