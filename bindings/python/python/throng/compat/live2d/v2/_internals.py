"""The pure-Python `live2d.v2` lets programs reach into its runtime. throng has no such objects."""

REASON = "it is part of live2d-py's own Cubism 2 runtime"
OF_MODULE = frozenset({"Live2D", "Live2DGLWrapper", "core", "framework", "matrix_manager", "model_setting_json"})
OF_MODEL = frozenset({
    "dragMgr", "expressionManager", "expressions", "eyeBlink", "flushPendingTextures", "getExpressionManager",
    "getLive2DModel", "getMainMotionManager", "getModelMatrix", "hitTestSimple", "live2DModel", "loadExpression",
    "loadModelData", "loadMotion", "loadPhysics", "loadPose", "loadTexture", "mainMotionManager", "matrixManager",
    "modelMatrix", "modelSetting", "motions", "physics", "pose", "texCount",
})  # fmt: skip


class NotSupportedError(NotImplementedError, AttributeError):
    """It is an `AttributeError` too, so that `hasattr` answers."""


def missing(owner: str, name: str, internals: frozenset[str]) -> AttributeError:
    if name in internals:
        return NotSupportedError(f"{owner}.{name} is not supported: {REASON}")
    return AttributeError(f"{owner} has no attribute {name!r}")
