//! Structure-of-arrays storage for the avatars of one model.
//!
//! Each avatar is a *row* across all columns. Rows stay dense, so an output column is one slice that
//! a renderer uploads as it is.

/// Makes room for one more row of `width` values. Rows are large, so a list grows only by half.
pub(crate) fn make_room<T>(values: &mut Vec<T>, width: usize) {
    if values.capacity() - values.len() < width {
        values.reserve_exact((values.len() / width / 2).max(1) * width);
    }
}

/// One field of every avatar: `width` values per row, row after row.
pub(crate) struct Column<T> {
    values: Vec<T>,
    width: usize,
}

impl<T: Copy> Clone for Column<T> {
    fn clone(&self) -> Self {
        Self { values: self.values.clone(), width: self.width }
    }

    fn clone_from(&mut self, other: &Self) {
        self.values.clone_from(&other.values);
        self.width = other.width;
    }
}

impl<T: Copy + Default> Column<T> {
    pub(crate) fn new(width: usize) -> Self {
        Self { values: Vec::new(), width }
    }

    /// Holds `rows` default rows, and has room for `capacity`.
    pub(crate) fn with_rows(width: usize, rows: usize, capacity: usize) -> Self {
        let mut column = Self::new(width);
        column.reserve(capacity);
        column.values.resize(rows * width, T::default());
        column
    }

    /// It also writes to the room, so that the system has handed out its pages before a spawn.
    pub(crate) fn reserve(&mut self, rows: usize) {
        let len = self.values.len();
        self.values.reserve_exact(rows * self.width);
        self.values.resize(len + rows * self.width, T::default());
        self.values.truncate(len);
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.values.shrink_to_fit();
    }

    pub(crate) fn all(&self) -> &[T] {
        &self.values
    }

    pub(crate) fn all_mut(&mut self) -> &mut [T] {
        &mut self.values
    }

    pub(crate) fn row(&self, row: usize) -> &[T] {
        &self.values[row * self.width..][..self.width]
    }

    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [T] {
        &mut self.values[row * self.width..][..self.width]
    }

    pub(crate) fn push_default(&mut self) {
        make_room(&mut self.values, self.width);
        self.values.resize(self.values.len() + self.width, T::default());
    }

    pub(crate) fn swap_remove(&mut self, row: usize) {
        let last = self.values.len() - self.width;
        self.values.copy_within(last.., row * self.width);
        self.values.truncate(last);
    }

    pub(crate) fn run(&mut self) -> ColumnRun<'_, T> {
        ColumnRun { values: &mut self.values, width: self.width }
    }
}

/// Neighbouring rows of a [`Column`].
pub(crate) struct ColumnRun<'a, T> {
    values: &'a mut [T],
    width: usize,
}

impl<'a, T> ColumnRun<'a, T> {
    pub(crate) fn take_rows(&mut self, rows: usize) -> Self {
        let (front, rest) = std::mem::take(&mut self.values).split_at_mut(rows * self.width);
        self.values = rest;
        Self { values: front, width: self.width }
    }

    #[inline(always)]
    pub(crate) fn take_row(&mut self) -> &'a mut [T] {
        self.take_rows(1).values
    }
}

/// The columns of one model's avatars. [`arena!`] implements it.
pub(crate) trait Arena: Send {
    /// The part of a row that has the same size for every model.
    type State;
    type Run<'a>: Run
    where
        Self: 'a;

    /// Adds a row whose columns hold default values.
    fn push(&mut self, state: Self::State);
    /// Removes a row by moving the last one into its place.
    fn swap_remove(&mut self, row: usize);
    /// Makes room for that many more rows.
    fn reserve(&mut self, rows: usize);
    fn shrink_to_fit(&mut self);
    fn run(&mut self) -> Self::Run<'_>;
}

/// Neighbouring rows of an [`Arena`], which a task owns. It yields them one by one.
pub(crate) trait Run: ExactSizeIterator + Send {
    /// Splits off the first `rows` rows.
    fn take_rows(&mut self, rows: usize) -> Self;
}

/// Declares an [`Arena`], its [`Run`] and its mutable row from one list of columns.
///
/// ```text
/// arena! {
///     struct Avatars, AvatarRun, AvatarRow {
///         state: State,
///         palette: [Matrix],
///     }
/// }
/// ```
macro_rules! arena {
    (
        $(#[$doc:meta])*
        struct $arena:ident, $run:ident, $row:ident {
            state: $state:ty,
            $($(#[$column_doc:meta])* $column:ident: [$value:ty],)+
        }
    ) => {
        $(#[$doc])*
        pub(crate) struct $arena {
            pub(crate) state: Vec<$state>,
            $($(#[$column_doc])* pub(crate) $column: $crate::crowd::Column<$value>,)+
        }

        pub(crate) struct $run<'a> {
            pub(crate) state: &'a mut [$state],
            $($column: $crate::crowd::ColumnRun<'a, $value>,)+
        }

        pub(crate) struct $row<'a> {
            pub(crate) state: &'a mut $state,
            $(pub(crate) $column: &'a mut [$value],)+
        }

        impl $arena {
            #[inline]
            pub(crate) fn row_mut(&mut self, row: usize) -> $row<'_> {
                $row { state: &mut self.state[row], $($column: self.$column.row_mut(row),)+ }
            }
        }

        impl Clone for $arena {
            fn clone(&self) -> Self {
                Self { state: self.state.clone(), $($column: self.$column.clone(),)+ }
            }

            /// Keeps its room.
            fn clone_from(&mut self, other: &Self) {
                self.state.clone_from(&other.state);
                $(self.$column.clone_from(&other.$column);)+
            }
        }

        impl $crate::crowd::Arena for $arena {
            type State = $state;
            type Run<'a> = $run<'a>;

            fn push(&mut self, state: $state) {
                $crate::crowd::make_room(&mut self.state, 1);
                self.state.push(state);
                $(self.$column.push_default();)+
            }

            fn swap_remove(&mut self, row: usize) {
                self.state.swap_remove(row);
                $(self.$column.swap_remove(row);)+
            }

            fn reserve(&mut self, rows: usize) {
                self.state.reserve_exact(rows);
                $(self.$column.reserve(rows);)+
            }

            fn shrink_to_fit(&mut self) {
                self.state.shrink_to_fit();
                $(self.$column.shrink_to_fit();)+
            }

            fn run(&mut self) -> $run<'_> {
                $run { state: &mut self.state, $($column: self.$column.run(),)+ }
            }
        }

        impl $crate::crowd::Run for $run<'_> {
            fn take_rows(&mut self, rows: usize) -> Self {
                let (state, rest) = std::mem::take(&mut self.state).split_at_mut(rows);
                self.state = rest;
                Self { state, $($column: self.$column.take_rows(rows),)+ }
            }
        }

        impl<'a> Iterator for $run<'a> {
            type Item = $row<'a>;

            #[inline(always)]
            fn next(&mut self) -> Option<$row<'a>> {
                let state = self.state.split_off_first_mut()?;
                Some($row { state, $($column: self.$column.take_row(),)+ })
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                (self.state.len(), Some(self.state.len()))
            }
        }

        impl ExactSizeIterator for $run<'_> {}
    };
}
pub(crate) use arena;
