//! Everything that evaluation has learned.

use std::sync::{Arc, LazyLock};

use super::table::Table;

pub struct Weights {
    pub table: Box<Table>,
}

impl Weights {
    /// The weights that the engine plays with unless it is given others.
    pub fn embedded() -> Arc<Self> {
        static EMBEDDED: LazyLock<Arc<Weights>> = LazyLock::new(|| Arc::new(Weights::untrained()));
        Arc::clone(&EMBEDDED)
    }

    pub fn untrained() -> Self {
        Self { table: Table::untrained() }
    }
}
