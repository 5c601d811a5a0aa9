"""Reads WAV files. The module `wave` knows no floats, and no extensible header before Python 3.12."""

import struct
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_PCM, _FLOAT, _EXTENSIBLE = 1, 3, 0xFFFE


@dataclass(frozen=True)
class Recording:
    """`channels` has a row for each, scaled to the peak of all. `width` is the bytes of a sample."""

    channels: NDArray[np.float64]
    rate: int
    width: int


def read(data: bytes) -> Recording:
    """A file that is no recording is a `ValueError`."""
    chunks = _chunks(memoryview(data))
    header, body = chunks.get(b"fmt ", b""), chunks.get(b"data")
    if data[:4] + data[8:12] != b"RIFFWAVE" or len(header) < 16 or body is None:
        raise ValueError("it is no WAV file, or is cut short")
    kind, count, rate, _, _, bits = struct.unpack_from("<HHIIHH", header)
    if kind == _EXTENSIBLE:
        kind = int.from_bytes(header[24:26], "little")
    width = (bits + 7) // 8
    if not (count and rate and width in {_PCM: (1, 2, 3, 4), _FLOAT: (4, 8)}.get(kind, ())):
        raise ValueError(f"its format {kind} with {count} channels of {bits} bits at {rate} Hz is not supported")

    values = _values(body[: len(body) - len(body) % (width * count)], kind, width)
    return Recording((values / (np.abs(values).max(initial=0) or 1)).reshape(-1, count).T, rate, width)


def _chunks(data: memoryview) -> dict[bytes, memoryview]:
    chunks: dict[bytes, memoryview] = {}
    at = 12
    while at + 8 <= len(data) and b"data" not in chunks:
        name, size = struct.unpack_from("<4sI", data, at)
        chunks[name] = data[at + 8 : at + 8 + size]
        at += 8 + size + size % 2
    return chunks


def _values(body: memoryview, kind: int, width: int) -> NDArray[np.float64]:
    if kind == _FLOAT:
        return np.nan_to_num(np.frombuffer(body, f"<f{width}").astype(np.float64), posinf=0, neginf=0)
    samples = np.frombuffer(body, np.uint8).reshape(-1, width).astype(np.float64)
    if width == 1:  # These have no sign.
        return samples[:, 0] - 128
    # The top two bytes are enough for a mouth.
    return (samples[:, -1] * 256 + samples[:, -2] + 32768) % 65536 - 32768
