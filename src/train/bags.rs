//! Lists of a table's rows, each of which is summed.

use super::matrix::{LANES, Matrix, add_lanes, vectorised};

#[derive(Clone, Debug)]
pub struct Bags {
    rows: Vec<u16>,
    /// Where each bag's rows end.
    ends: Vec<usize>,
}

/// Calls a method with the most columns at a time that divide a row and fit in registers.
macro_rules! in_strips {
    ($bags:ident.$method:ident($from:ident, $to:ident)) => {
        match $from.columns {
            columns if columns.is_multiple_of(4 * LANES) => $bags.$method::<{ 4 * LANES }>($from, $to),
            columns if columns.is_multiple_of(2 * LANES) => $bags.$method::<{ 2 * LANES }>($from, $to),
            _ => $bags.$method::<1>($from, $to),
        }
    };
}

impl Bags {
    /// Adds each bag's rows of `table` to its row of `sums`.
    pub fn gather(&self, table: &Matrix, sums: &mut Matrix) {
        vectorised(
            #[inline(always)]
            || in_strips!(self.gather_strips(table, sums)),
        );
    }

    /// Adds the gradient of each sum to that of its rows.
    pub fn scatter(&self, of_sums: &Matrix, of_table: &mut Matrix) {
        vectorised(
            #[inline(always)]
            || in_strips!(self.scatter_strips(of_sums, of_table)),
        );
    }

    #[inline(always)]
    fn gather_strips<const WIDTH: usize>(&self, table: &Matrix, sums: &mut Matrix) {
        let (strips, table) = (table.columns / WIDTH, table.as_chunks::<WIDTH>().0);
        for (bag, sums) in self.bags().zip(sums.as_chunks_mut::<WIDTH>().0.chunks_exact_mut(strips)) {
            for (strip, place) in sums.iter_mut().enumerate() {
                let mut sum = *place;
                for &row in bag {
                    let terms = &table[usize::from(row) * strips + strip];
                    add_lanes(&mut sum, |lane| terms[lane]);
                }
                *place = sum;
            }
        }
    }

    #[inline(always)]
    fn scatter_strips<const WIDTH: usize>(&self, of_sums: &Matrix, of_table: &mut Matrix) {
        let (strips, of_table) = (of_sums.columns / WIDTH, of_table.as_chunks_mut::<WIDTH>().0);
        for (bag, gradients) in self.bags().zip(of_sums.as_chunks::<WIDTH>().0.chunks_exact(strips)) {
            for (strip, &gradient) in gradients.iter().enumerate() {
                for &row in bag {
                    add_lanes(&mut of_table[usize::from(row) * strips + strip], |lane| gradient[lane]);
                }
            }
        }
    }

    #[inline(always)]
    fn bags(&self) -> impl Iterator<Item = &[u16]> {
        let mut start = 0;
        self.ends.iter().map(move |&end| &self.rows[std::mem::replace(&mut start, end)..end])
    }
}

impl<Bag: AsRef<[u16]>> FromIterator<Bag> for Bags {
    fn from_iter<I: IntoIterator<Item = Bag>>(bags: I) -> Self {
        // This is room for most of those in a pass.
        let mut all = Self { rows: Vec::with_capacity(4096), ends: Vec::with_capacity(1024) };
        bags.into_iter().for_each(|bag| {
            all.rows.extend_from_slice(bag.as_ref());
            all.ends.push(all.rows.len());
        });
        all
    }
}
