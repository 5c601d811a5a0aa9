"""The pure-Python `live2d.v2` lets programs reach into its runtime. throng has no such objects."""

REASON = "it is part of live2d-py's own Cubism 2 runtime"
OF_MODULE = frozenset({"Live2D", "Live2DGLWrapper", "core", "framework"})
OF_MODEL = frozenset({
    "accAlpha", "curMotionFinishHandler", "debugMode", "dragMgr", "dragX", "dragY", "expressionManager",
    "expressions", "eyeBlink", "flushPendingTextures", "getExpressionManager", "getLive2DModel",
    "getMainMotionManager", "getModelMatrix", "hitTestSimple", "isTexLoaded", "live2DModel", "loadExpression",
    "loadModelData", "loadMotion", "loadPhysics", "loadPose", "loadTexture", "mainMotionManager", "matrixManager",
    "modelMatrix", "modelSetting", "motions", "physics", "pose", "startTimeMSec", "texCount",
})  # fmt: skip


class NotSupportedError(NotImplementedError, AttributeError):
    """It is an `AttributeError` too, so that `hasattr` answers."""


def missing(owner: str, name: str, internals: frozenset[str]) -> AttributeError:
    if name in internals:
        return NotSupportedError(f"{owner}.{name} is not supported: {REASON}")
    return AttributeError(f"{owner} has no attribute {name!r}")
