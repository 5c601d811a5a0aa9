"""Parts and drawables: their looks, their shapes, and clicks on them."""

from collections.abc import Sequence

from throng import live2d

from .._view import to_vertex_units
from .base import Base, are_finite, item

_NEUTRAL = {"multiply": (1.0, 1.0, 1.0), "screen": (0.0, 0.0, 0.0)}


class Parts(Base):
    """A colour's alpha is kept for the getter, and has no effect."""

    def _throng_part(self, index: int) -> live2d.Part:
        return item(self._throng.model.parts, index, "part")

    def _throng_tint_part(self, index: int, tint: live2d.Tint, *color: float) -> None:
        if are_finite("a colour", *color):
            self._throng.avatar.set_part_color(self._throng_part(index).index, tint, color[:3])
            self._throng.part_alphas[index, tint] = float(color[3])

    def _throng_part_color(self, index: int, tint: live2d.Tint) -> tuple[float, ...]:
        loaded, part = self._throng, self._throng_part(index)
        color = loaded.avatar.part_color(part.index, tint)
        if color is None:
            return *_NEUTRAL[tint], float(loaded.model.generation == 3)
        while (part.index, tint) not in loaded.part_alphas and part.parent is not None:
            part = loaded.model.parts[part.parent]
        return *color, loaded.part_alphas[part.index, tint]

    def GetPartCount(self) -> int:
        """How many it has."""
        return len(self._throng.model.parts)

    def GetPartIds(self) -> list[str]:
        """Their ids, by index."""
        return [part.name for part in self._throng.model.parts]

    def GetPartId(self, index: int) -> str:
        """One id, or an empty one."""
        parts = self._throng.model.parts
        return parts[index].name if 0 <= index < len(parts) else ""

    def SetPartOpacity(self, index: int, opacity: float) -> None:
        """It lasts, unless a pose controls the part."""
        if are_finite("an opacity", opacity):
            self._throng.avatar.set_part_opacity(self._throng_part(index).index, opacity)

    def SetPartMultiplyColor(self, index: int, r: float, g: float, b: float, a: float) -> None:
        """Darkens all that is in a part."""
        self._throng_tint_part(index, "multiply", r, g, b, a)

    def SetPartScreenColor(self, index: int, r: float, g: float, b: float, a: float) -> None:
        """Lightens all that is in a part."""
        self._throng_tint_part(index, "screen", r, g, b, a)

    def GetPartMultiplyColor(self, index: int) -> Sequence[float]:
        """What was set on it or above it, or white."""
        return self._throng_part_color(index, "multiply")

    def GetPartScreenColor(self, index: int) -> Sequence[float]:
        """What was set on it or above it, or black."""
        return self._throng_part_color(index, "screen")


class Drawables(Base):
    def _throng_drawable(self, index: int) -> live2d.Drawable:
        return item(self._throng.model.drawables, index, "drawable")

    def GetDrawableIds(self) -> list[str]:
        """Their ids, by index."""
        return [drawable.name for drawable in self._throng.model.drawables]

    def GetDrawableVertices(self, index: int) -> list[float]:
        """`[x, y, x, y, …]` in model units. For Cubism 2 they are the canvas's pixels, with y down."""
        vertices = self._throng.deformed().vertices(self._throng_drawable(index).index)
        matrix = to_vertex_units(self._throng.model)
        return [float(value) for value in (vertices @ matrix[:2, :2].T + matrix[:2, 3]).flat]

    def GetDrawableVertexCount(self, index: int) -> int:
        """How many vertices it has."""
        return len(self._throng_drawable(index).uvs)

    def GetDrawableIndices(self, index: int) -> list[int]:
        """Three for each triangle."""
        triangles = self._throng_drawable(index).indices.reshape(-1, 3)
        # Cubism 2 has y down, which turns them over.
        return [int(value) for value in triangles[:, :: -1 if self._throng.model.generation == 2 else 1].flat]

    def GetDrawableVertexIndexCount(self, index: int) -> int:
        """How many indices it has."""
        return self._throng_drawable(index).indices.size

    def SetDrawableMultiplyColor(self, index: int, r: float, g: float, b: float, a: float) -> None:
        """Darkens one drawable."""
        if are_finite("a colour", r, g, b):
            self._throng.avatar.set_drawable_color(self._throng_drawable(index).index, "multiply", (r, g, b))

    def SetDrawableScreenColor(self, index: int, r: float, g: float, b: float, a: float) -> None:
        """Lightens one drawable."""
        if are_finite("a colour", r, g, b):
            self._throng.avatar.set_drawable_color(self._throng_drawable(index).index, "screen", (r, g, b))


class Hits(Parts, Drawables):
    """Points are pixels from the top left of a window of the size that `Resize` was given."""

    def _throng_point(self, x: float, y: float) -> tuple[float, float] | None:
        return self._throng_view.model_point(self._throng.model, x, y)

    def IsAreaHit(self, area: str, x: float, y: float) -> bool:
        """Whether the point is in the box of a hit area of the settings."""
        point = self._throng_point(x, y)
        return point is not None and area in self._throng.deformed().hit_areas(point)

    def HitPart(self, x: float, y: float, topOnly: bool = False) -> list[str]:
        """The ids of the parts with a visible triangle under the point, from front to back."""
        point = self._throng_point(x, y)
        return self._throng.deformed().hit_parts(point)[: 1 if topOnly else None] if point else []

    def HitDrawable(self, x: float, y: float, topOnly: bool = False) -> list[str]:
        """The same for drawables."""
        point = self._throng_point(x, y)
        return self._throng.deformed().hit_drawables(point)[: 1 if topOnly else None] if point else []

    def IsPartHit(self, index: int, x: float, y: float) -> bool:
        """Whether `HitPart` finds it."""
        return self._throng_part(index).name in self.HitPart(x, y)

    def IsDrawableHit(self, index: int, x: float, y: float) -> bool:
        """Whether one of its triangles holds the point, even if it is hidden."""
        drawable, point = self._throng_drawable(index), self._throng_point(x, y)
        return point is not None and self._throng.deformed().pin(drawable.index, point) is not None
