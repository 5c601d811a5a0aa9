"""What the examples show: the files that the command line names, or else the samples."""

import argparse
import atexit
import shutil
import tempfile
import wave
from collections.abc import Iterable
from pathlib import Path

import throng


def model_and_voice() -> tuple[Path, Path]:
    samples = throng.samples.write(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, samples)
    parser = argparse.ArgumentParser(description="The avatar follows the pointer. Click it, and it moves and speaks.")
    parser.add_argument("model", nargs="?", type=Path, default=samples / "cubism3/model.json", help="its settings")
    parser.add_argument("voice", nargs="?", type=Path, default=_babble(samples), help="a WAV file")
    arguments = parser.parse_args()
    return arguments.model, arguments.voice


def reaction(groups: Iterable[str]) -> str | None:
    """The group of motions to answer a click with."""
    return next((group for group in groups if group.lower() != "idle"), None)


def _babble(samples: Path) -> Path:
    """A sentence, made of the sample's one syllable."""
    path = samples / "babble.wav"
    with wave.open(str(samples / "voice.wav")) as syllable, wave.open(str(path), "wb") as sentence:
        sentence.setparams(syllable.getparams())
        sentence.writeframes(10 * syllable.readframes(syllable.getnframes()))
    return path
