"""live2d-py's helpers. Only pictures from files need Pillow."""

from . import canvas, image, lipsync, log, model_json, opengl_functions

__all__ = ["canvas", "image", "lipsync", "log", "model_json", "opengl_functions"]
