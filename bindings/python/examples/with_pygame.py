"""A Live2D avatar in pygame's OpenGL window, with live2d-py's API.

usage: python with_pygame.py [MODEL [VOICE]]
"""
# mypy: disable-error-code="import-not-found"

import assets
import pygame

from throng.compat import live2d
from throng.compat.live2d.utils.lipsync import WavHandler

path, voice = assets.model_and_voice()
pygame.init()
pygame.display.set_mode((480, 640), pygame.OPENGL | pygame.DOUBLEBUF | pygame.RESIZABLE)
pygame.display.set_caption("throng")

model, speech, clock = live2d.Model(), WavHandler(), pygame.time.Clock()
model.LoadModelJson(path)
model.Resize(*pygame.display.get_window_size())
mouth = (live2d.StandardParamsV2 if model.IsV2() else live2d.StandardParamsV3).ParamMouthOpenY


def click(x: int, y: int) -> None:
    for part in model.HitPart(x, y, topOnly=True):
        pygame.display.set_caption(f"throng: {part}")
        model.StartRandomMotion(assets.reaction(model.GetMotionGroups()))
        speech.Start(voice)
        if pygame.mixer.get_init():
            pygame.mixer.Sound(voice).play()


running = True
while running:
    for event in pygame.event.get():
        if event.type == pygame.MOUSEMOTION:
            model.Drag(*event.pos)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            click(*event.pos)
        elif event.type == pygame.VIDEORESIZE:
            model.Resize(*event.size)
        elif event.type == pygame.QUIT:
            running = False

    model.Update()
    if speech.Update():
        model.SetParamById(mouth, 3 * speech.GetRms())
    live2d.clearBuffer(0.2, 0.2, 0.2, 1.0)
    model.Draw()
    pygame.display.flip()
    clock.tick(60)

live2d.dispose()
pygame.quit()
