// The size of each struct when it was first released, on 64-bit machines. No line here may change.
#include "check.h"

#if UINTPTR_MAX == UINT64_MAX
#define FIXED(type, size) _Static_assert(sizeof(Throng##type) == size, #type " has changed")
#define GROWS(type, size) _Static_assert(sizeof(Throng##type) >= size, #type " has shrunk")

FIXED(Model, 8);
FIXED(Clip, 8);
FIXED(Audio, 8);
FIXED(Crowd, 8);
FIXED(Avatar, 12);
FIXED(Viewpoint, 68);
FIXED(Event, 64);
FIXED(Events, 16);
FIXED(Snapshot, 8);
FIXED(Vec3, 12);
FIXED(Quat, 16);
FIXED(Transform, 40);
FIXED(Range, 8);
FIXED(VrmVertex, 88);
FIXED(VrmMorphDelta, 32);
FIXED(VrmMaterialValues, 128);
FIXED(VrmTexture, 52);
FIXED(Rgba, 16);
FIXED(VrmPose, 892);
FIXED(VrmReach, 48);
FIXED(Weight, 8);
FIXED(VrmGaze, 16);
FIXED(VrmSpring, 28);
FIXED(VrmCollider, 36);
FIXED(VrmInstance, 32);
FIXED(Matrix, 48);
FIXED(Vec2, 8);
FIXED(Box3, 24);
FIXED(Box2, 16);
FIXED(Live2dPlacement, 28);
FIXED(Live2dCompositing, 32);
FIXED(Rgb, 12);
FIXED(Live2dInstance, 64);
FIXED(Live2dAppearance, 32);
FIXED(Pin, 8);
FIXED(Pinned, 12);
FIXED(Camera, 128);
FIXED(Target, 8);
FIXED(Light, 32);
FIXED(Fog, 28);
FIXED(Renderer, 8);
FIXED(Card, 76);
FIXED(Content, 32);
FIXED(Headless, 8);

GROWS(Limits, 88);
GROWS(Reader, 56);
GROWS(LoadOptions, 72);
GROWS(ModelInfo, 40);
GROWS(Image, 32);
GROWS(ClipInfo, 48);
GROWS(CrowdOptions, 48);
GROWS(CrowdInfo, 40);
GROWS(AvatarInfo, 32);
GROWS(PlayOptions, 56);
GROWS(Playback, 32);
GROWS(DetailOptions, 32);
GROWS(VrmModelInfo, 24);
GROWS(VrmNode, 56);
GROWS(VrmGeometry, 48);
GROWS(VrmMeshPart, 24);
GROWS(VrmMaterial, 732);
GROWS(VrmPhysicsOptions, 16);
GROWS(VrmBatch, 80);
GROWS(VrmAvatarInfo, 128);
GROWS(Live2dModelInfo, 64);
GROWS(Live2dParameter, 32);
GROWS(Live2dPart, 16);
GROWS(Live2dDrawable, 88);
GROWS(Live2dOffscreen, 40);
GROWS(Live2dBatch, 88);
GROWS(Live2dAvatarInfo, 136);
GROWS(View, 264);
GROWS(RendererOptions, 56);
GROWS(TargetOptions, 40);
GROWS(RenderStats, 80);
GROWS(HeadlessOptions, 32);
#endif
