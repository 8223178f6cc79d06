//! Typed indices, so that one kind of element cannot be looked up with another's number.

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            pub fn new(index: usize) -> Self {
                Self(index as u32)
            }

            pub fn index(self) -> usize {
                self.0 as usize
            }

            /// The first `count` ids, in order.
            pub fn range(count: usize) -> impl DoubleEndedIterator<Item = Self> + Clone {
                (0..count as u32).map(Self)
            }
        }
    };
}

id!(
    /// A node of the file, by its own number.
    NodeId
);
id!(
    /// A node that some skin lists. Joints are numbered in the order of their nodes.
    JointId
);
id!(
    /// Vertices that are always weighted alike.
    PointId
);
id!(
    /// One primitive as one node draws it.
    PartId
);
id!(
    /// A triangle of the whole surface.
    TriangleId
);
