//! The humanoid's bones.

macro_rules! bones {
    (@parent) => { None };
    (@parent $parent:ident) => { Some(Bone::$parent) };
    ($($bone:ident = $name:literal $(in $parent:ident)?,)*) => {
        /// A bone of the VRM 1.0 humanoid.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Bone {
            $(#[doc = concat!("`", $name, "`")] $bone,)*
        }

        impl Bone {
            /// Every bone, parents first.
            pub const ALL: &[Self] = &[$(Self::$bone,)*];

            /// Its name in VRM 1.0, such as `leftUpperArm`.
            #[must_use]
            pub fn name(self) -> &'static str {
                [$($name,)*][self as usize]
            }

            /// Its parent in a humanoid that has every bone.
            #[must_use]
            pub fn parent(self) -> Option<Self> {
                [$(bones!(@parent $($parent)?),)*][self as usize]
            }
        }
    };
}

bones! {
    Hips = "hips",
    Spine = "spine" in Hips,
    Chest = "chest" in Spine,
    UpperChest = "upperChest" in Chest,
    Neck = "neck" in UpperChest,
    Head = "head" in Neck,
    LeftEye = "leftEye" in Head,
    RightEye = "rightEye" in Head,
    Jaw = "jaw" in Head,
    LeftUpperLeg = "leftUpperLeg" in Hips,
    LeftLowerLeg = "leftLowerLeg" in LeftUpperLeg,
    LeftFoot = "leftFoot" in LeftLowerLeg,
    LeftToes = "leftToes" in LeftFoot,
    RightUpperLeg = "rightUpperLeg" in Hips,
    RightLowerLeg = "rightLowerLeg" in RightUpperLeg,
    RightFoot = "rightFoot" in RightLowerLeg,
    RightToes = "rightToes" in RightFoot,
    LeftShoulder = "leftShoulder" in UpperChest,
    LeftUpperArm = "leftUpperArm" in LeftShoulder,
    LeftLowerArm = "leftLowerArm" in LeftUpperArm,
    LeftHand = "leftHand" in LeftLowerArm,
    RightShoulder = "rightShoulder" in UpperChest,
    RightUpperArm = "rightUpperArm" in RightShoulder,
    RightLowerArm = "rightLowerArm" in RightUpperArm,
    RightHand = "rightHand" in RightLowerArm,
    LeftThumbMetacarpal = "leftThumbMetacarpal" in LeftHand,
    LeftThumbProximal = "leftThumbProximal" in LeftThumbMetacarpal,
    LeftThumbDistal = "leftThumbDistal" in LeftThumbProximal,
    LeftIndexProximal = "leftIndexProximal" in LeftHand,
    LeftIndexIntermediate = "leftIndexIntermediate" in LeftIndexProximal,
    LeftIndexDistal = "leftIndexDistal" in LeftIndexIntermediate,
    LeftMiddleProximal = "leftMiddleProximal" in LeftHand,
    LeftMiddleIntermediate = "leftMiddleIntermediate" in LeftMiddleProximal,
    LeftMiddleDistal = "leftMiddleDistal" in LeftMiddleIntermediate,
    LeftRingProximal = "leftRingProximal" in LeftHand,
    LeftRingIntermediate = "leftRingIntermediate" in LeftRingProximal,
    LeftRingDistal = "leftRingDistal" in LeftRingIntermediate,
    LeftLittleProximal = "leftLittleProximal" in LeftHand,
    LeftLittleIntermediate = "leftLittleIntermediate" in LeftLittleProximal,
    LeftLittleDistal = "leftLittleDistal" in LeftLittleIntermediate,
    RightThumbMetacarpal = "rightThumbMetacarpal" in RightHand,
    RightThumbProximal = "rightThumbProximal" in RightThumbMetacarpal,
    RightThumbDistal = "rightThumbDistal" in RightThumbProximal,
    RightIndexProximal = "rightIndexProximal" in RightHand,
    RightIndexIntermediate = "rightIndexIntermediate" in RightIndexProximal,
    RightIndexDistal = "rightIndexDistal" in RightIndexIntermediate,
    RightMiddleProximal = "rightMiddleProximal" in RightHand,
    RightMiddleIntermediate = "rightMiddleIntermediate" in RightMiddleProximal,
    RightMiddleDistal = "rightMiddleDistal" in RightMiddleIntermediate,
    RightRingProximal = "rightRingProximal" in RightHand,
    RightRingIntermediate = "rightRingIntermediate" in RightRingProximal,
    RightRingDistal = "rightRingDistal" in RightRingIntermediate,
    RightLittleProximal = "rightLittleProximal" in RightHand,
    RightLittleIntermediate = "rightLittleIntermediate" in RightLittleProximal,
    RightLittleDistal = "rightLittleDistal" in RightLittleIntermediate,
}

impl Bone {
    pub(crate) const COUNT: usize = Self::ALL.len();

    /// The bone with that [name](Self::name).
    #[must_use]
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|bone| bone.name() == name)
    }

    /// Whether the specification requires every humanoid to have it.
    #[must_use]
    pub fn is_required(self) -> bool {
        matches!(
            self,
            Self::Hips
                | Self::Spine
                | Self::Head
                | Self::LeftUpperLeg
                | Self::LeftLowerLeg
                | Self::LeftFoot
                | Self::RightUpperLeg
                | Self::RightLowerLeg
                | Self::RightFoot
                | Self::LeftUpperArm
                | Self::LeftLowerArm
                | Self::LeftHand
                | Self::RightUpperArm
                | Self::RightLowerArm
                | Self::RightHand
        )
    }

    /// Itself, its parent, and so on up to the hips.
    pub(crate) fn lineage(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |bone| bone.parent())
    }
}

/// The node of each bone that a file has.
#[derive(Clone, Debug)]
pub(crate) struct BoneMap([Option<usize>; Bone::COUNT]);

impl BoneMap {
    pub(crate) fn from_fn(mut node_of: impl FnMut(Bone) -> Option<usize>) -> Self {
        Self(std::array::from_fn(|index| node_of(Bone::ALL[index])))
    }

    pub(crate) fn node(&self, bone: Bone) -> Option<usize> {
        self.0[bone as usize]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Bone, usize)> {
        Bone::ALL.iter().filter_map(|&bone| Some((bone, self.node(bone)?)))
    }
}
