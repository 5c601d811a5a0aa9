"""The little OpenGL that it takes to put a picture into the caller's framebuffer."""
