"""The loudness of a recording as it plays."""

import os
import time
import wave
from typing import IO

import numpy as np
from numpy.typing import NDArray

from throng._types import StrPath

from .. import _log


class WavHandler:
    """Follows a WAV file by the clock. It plays no sound."""

    def __init__(self) -> None:
        self.numFrames = self.sampleRate = self.sampleWidth = self.numChannels = self.lastOffset = 0
        self.pcmData: NDArray[np.float64] | None = None
        self.currentRms = 0.0
        self.startTime = -1.0

    def Start(self, filePath: StrPath | IO[bytes]) -> None:
        """Begins a PCM recording of 8 to 32 bits. If it cannot be read, it logs why, and `Update` is false."""
        self.ReleasePcmData()
        try:
            with wave.open(os.fspath(filePath) if isinstance(filePath, os.PathLike) else filePath, "rb") as file:
                self.numChannels, self.sampleWidth, self.sampleRate = file.getparams()[:3]
                self.pcmData = _channels(file.readframes(file.getnframes()), self.sampleWidth, self.numChannels)
        except (OSError, EOFError, RuntimeError, wave.Error) as error:
            _log.error(f"{filePath}: {str(error) or 'it is cut short'}")
            return
        self.numFrames, self.lastOffset, self.currentRms = self.pcmData.shape[1], 0, 0.0
        self.startTime = time.time()

    def Update(self) -> bool:
        """Measures what has played since the last call. False once the recording is over."""
        if self.pcmData is None or self.lastOffset >= self.numFrames:
            return False
        offset = min(int((time.time() - self.startTime) * self.sampleRate), self.numFrames)
        if offset > self.lastOffset:
            self.currentRms = float(np.sqrt(np.mean(self.pcmData[:, self.lastOffset : offset] ** 2)))
            self.lastOffset = offset
        return True

    def GetRms(self) -> float:
        """The root mean square of that, where the recording's peak is 1."""
        return self.currentRms

    def ReleasePcmData(self) -> None:
        """Ends the recording."""
        self.pcmData = None


def _channels(data: bytes, width: int, count: int) -> NDArray[np.float64]:
    """A row for each channel, scaled to its peak."""
    frames = len(data) // (width * count)
    samples = np.frombuffer(data, np.uint8, frames * count * width).reshape(-1, width)
    # The top two bytes are enough for a mouth. Samples of one byte have no sign.
    values = samples[:, 0] - 128.0 if width == 1 else samples[:, -1].view(np.int8) * 256.0 + samples[:, -2]
    scaled: NDArray[np.float64] = values / np.abs(values).max(initial=1.0)
    return scaled.reshape(frames, count).T
