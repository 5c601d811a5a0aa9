"""The loudness of a recording as it plays."""

import time
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from throng._types import StrPath

from .. import _log
from . import _wav


class WavHandler:
    """Follows a WAV file by the clock. It plays no sound."""

    def __init__(self) -> None:
        self.numFrames = self.sampleRate = self.sampleWidth = self.numChannels = self.lastOffset = 0
        self.pcmData: NDArray[np.float64] | None = None
        self.currentRms = 0.0
        self.startTime = -1.0

    def Start(self, filePath: StrPath | IO[bytes]) -> None:
        """Begins a recording of integers or floats. If it cannot be read, it logs why, and `Update` is false."""
        self.ReleasePcmData()
        try:
            recording = _wav.read(filePath.read() if hasattr(filePath, "read") else Path(filePath).read_bytes())
        except (OSError, TypeError, ValueError) as error:
            _log.error(f"{filePath}: {error}")
            return
        self.pcmData, self.sampleRate, self.sampleWidth = recording.channels, recording.rate, recording.width
        self.numChannels, self.numFrames = recording.channels.shape
        self.startTime, self.lastOffset, self.currentRms = time.time(), 0, 0.0

    def Update(self) -> bool:
        """Measures what has played since the last call. False once the recording is over."""
        unheard = np.empty(0) if self.pcmData is None else self.pcmData[:, self.lastOffset :]
        due = int((time.time() - self.startTime) * self.sampleRate) - self.lastOffset
        if unheard.size and due > 0:
            heard = unheard[:, :due]
            self.currentRms = float(np.sqrt(np.mean(heard**2)))
            self.lastOffset += heard.shape[1]
        return unheard.size > 0

    def GetRms(self) -> float:
        """The root mean square of that, where the recording's peak is 1."""
        return self.currentRms

    def ReleasePcmData(self) -> None:
        """Ends the recording."""
        self.pcmData = None
