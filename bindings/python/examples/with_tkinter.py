"""A Live2D avatar in a tkinter label, with throng's own API and no OpenGL.

usage: python with_tkinter.py [MODEL [VOICE]]
"""

import time
import tkinter as tk

import assets

import throng
from throng import live2d

SIZE = WIDTH, HEIGHT = 480, 640
VIEW = live2d.Bounds((-WIDTH / HEIGHT, -1), (WIDTH / HEIGHT, 1))

path, voice = assets.model_and_voice()
model, speech, crowd = live2d.Model.open(path), throng.Audio.open(voice), live2d.Crowd()
avatar = crowd.spawn(model, live2d.Placement.fitting(model.canvas.bounds, VIEW))
renderer, camera = throng.Renderer(), throng.Camera.flat(VIEW.center, VIEW.size)

window = tk.Tk()
window.title("throng")
window.resizable(False, False)
picture = tk.PhotoImage(width=WIDTH, height=HEIGHT)
tk.Label(window, image=picture, borderwidth=0, padx=0, pady=0).pack()


def scene_point(event: "tk.Event[tk.Misc]") -> tuple[float, float]:
    return camera.scene_point((event.x, event.y), SIZE) or (0, 0)


def click(event: "tk.Event[tk.Misc]") -> None:
    if parts := avatar.hit_parts(scene_point(event)):
        window.title(f"throng: {parts[0]}")
        avatar.speak(speech)
        if model.motions:
            avatar.play_random(assets.reaction(model.motions))


def frame(last: float) -> None:
    now = time.monotonic()
    crowd.update(now - last)
    pixels = renderer.render(crowd, camera, SIZE, background=(0.2, 0.2, 0.2, 1.0))
    picture.configure(data=b"P6 %d %d 255 " % SIZE + pixels[..., :3].tobytes(), format="ppm")
    window.after(10, frame, now)


window.bind("<Motion>", lambda event: avatar.set_gaze(scene_point(event)))
window.bind("<Button-1>", click)
frame(time.monotonic())
window.mainloop()
