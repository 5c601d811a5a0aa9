"""The constants and records of all releases."""

from dataclasses import dataclass
from typing import ClassVar


class LogLevels:
    """For `setLogLevel`."""

    LV_DEBUG, LV_INFO, LV_WARN, LV_ERROR = range(4)


class MotionPriority:
    """`FORCE` always starts a motion. Any other must beat that of the motion that plays."""

    NONE, IDLE, NORMAL, FORCE = range(4)


@dataclass(eq=False)
class Parameter:
    """A copy of one parameter. It is `TYPE_OUTER` if the moc does not declare it."""

    TYPE_INNER: ClassVar[int] = 0
    TYPE_OUTER: ClassVar[int] = 1

    id: str = ""
    type: int = TYPE_INNER
    value: float = 0
    max: float = 0
    min: float = 0
    default: float = 0

    def __str__(self) -> str:
        return f"Parameter({', '.join(f'{name}={value}' for name, value in vars(self).items())})"


class StandardParamsV2:
    """The usual parameter ids of Cubism 2."""

    ParamAngleX = "PARAM_ANGLE_X"
    ParamAngleY = "PARAM_ANGLE_Y"
    ParamAngleZ = "PARAM_ANGLE_Z"
    ParamBaseX = "PARAM_BASE_X"
    ParamBaseY = "PARAM_BASE_Y"
    ParamBodyAngleX = "PARAM_BODY_ANGLE_X"
    ParamBodyAngleZ = "PARAM_BODY_ANGLE_Z"
    ParamBreath = "PARAM_BREATH"
    ParamBrowLAngle = "PARAM_BROW_L_ANGLE"
    ParamBrowLForm = "PARAM_BROW_L_FORM"
    ParamBrowLX = "PARAM_BROW_L_X"
    ParamBrowLY = "PARAM_BROW_L_Y"
    ParamBrowRAngle = "PARAM_BROW_R_ANGLE"
    ParamBrowRForm = "PARAM_BROW_R_FORM"
    ParamBrowRX = "PARAM_BROW_R_X"
    ParamBrowRY = "PARAM_BROW_R_Y"
    ParamBustX = "PARAM_BUST_X"
    ParamBustY = "PARAM_BUST_Y"
    ParamEyeBallForm = "PARAM_EYE_BALL_FORM"
    ParamEyeBallX = "PARAM_EYE_BALL_X"
    ParamEyeBallY = "PARAM_EYE_BALL_Y"
    ParamEyeLOpen = "PARAM_EYE_L_OPEN"
    ParamEyeLSmile = "PARAM_EYE_L_SMILE"
    ParamEyeROpen = "PARAM_EYE_R_OPEN"
    ParamEyeRSmile = "PARAM_EYE_R_SMILE"
    ParamHairBack = "PARAM_HAIR_BACK"
    ParamHairFront = "PARAM_HAIR_FRONT"
    ParamHairFuwa = "PARAM_HAIR_FUWA"
    ParamHairSide = "PARAM_HAIR_SIDE"
    ParamMouthForm = "PARAM_MOUTH_FORM"
    ParamMouthOpenY = "PARAM_MOUTH_OPEN_Y"
    ParamShoulderX = "PARAM_SHOULDER_X"
    ParamSmile = "PARAM_SMILE"
    ParamTere = "PARAM_TERE"


class StandardParamsV3:
    """The usual parameter ids of Cubism 3 and later."""

    ParamAngleX = "ParamAngleX"
    ParamAngleY = "ParamAngleY"
    ParamAngleZ = "ParamAngleZ"
    ParamArmLA = "ParamArmLA"
    ParamArmLB = "ParamArmLB"
    ParamArmRA = "ParamArmRA"
    ParamArmRB = "ParamArmRB"
    ParamBaseX = "ParamBaseX"
    ParamBaseY = "ParamBaseY"
    ParamBodyAngleX = "ParamBodyAngleX"
    ParamBodyAngleY = "ParamBodyAngleY"
    ParamBodyAngleZ = "ParamBodyAngleZ"
    ParamBreath = "ParamBreath"
    ParamBrowLAngle = "ParamBrowLAngle"
    ParamBrowLForm = "ParamBrowLForm"
    ParamBrowLX = "ParamBrowLX"
    ParamBrowLY = "ParamBrowLY"
    ParamBrowRAngle = "ParamBrowRAngle"
    ParamBrowRForm = "ParamBrowRForm"
    ParamBrowRX = "ParamBrowRX"
    ParamBrowRY = "ParamBrowRY"
    ParamBustX = "ParamBustX"
    ParamBustY = "ParamBustY"
    ParamCheek = "ParamCheek"
    ParamEyeBallForm = "ParamEyeBallForm"
    ParamEyeBallX = "ParamEyeBallX"
    ParamEyeBallY = "ParamEyeBallY"
    ParamEyeLOpen = "ParamEyeLOpen"
    ParamEyeLSmile = "ParamEyeLSmile"
    ParamEyeROpen = "ParamEyeROpen"
    ParamEyeRSmile = "ParamEyeRSmile"
    ParamHairBack = "ParamHairBack"
    ParamHairFluffy = "ParamHairFluffy"
    ParamHairFront = "ParamHairFront"
    ParamHairSide = "ParamHairSide"
    ParamHandL = "ParamHandL"
    ParamHandR = "ParamHandR"
    ParamMouthForm = "ParamMouthForm"
    ParamMouthOpenY = "ParamMouthOpenY"
    ParamShoulderY = "ParamShoulderY"
