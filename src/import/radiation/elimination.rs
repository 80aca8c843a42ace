//! Solves a dense system of linear equations by Gaussian elimination with partial pivoting.
//!
//! This is the largest cost in preparing a hull. It takes the same steps as nalgebra's LU solve and gives the same
//! numbers. But nalgebra's inner loop is strided and makes three products for each entry, where this one makes one.

use nalgebra::{ComplexField, DMatrix};

/// Solves `matrix · x = right_sides` for x, with a column for each right side. It fails if the matrix is singular.
pub(super) fn solve<T: ComplexField + Copy>(mut matrix: DMatrix<T>, mut right_sides: DMatrix<T>) -> Option<DMatrix<T>> {
    let size = matrix.nrows();
    for step in 0..size {
        let pivot_row = step + matrix.view_range(step.., step).icamax();
        matrix.swap_rows(step, pivot_row);
        right_sides.swap_rows(step, pivot_row);

        // A matrix is stored column by column.
        let (pivot_column, later_columns) = matrix.as_mut_slice()[step * size..].split_at_mut(size);
        if pivot_column[step].is_zero() {
            return None;
        }
        let inverse_pivot = T::one() / pivot_column[step];
        let multipliers = &mut pivot_column[step + 1..];
        for multiplier in multipliers.iter_mut() {
            *multiplier *= inverse_pivot;
        }
        for column in later_columns.chunks_mut(size).chain(right_sides.as_mut_slice().chunks_mut(size)) {
            let in_pivot_row = column[step];
            subtract_multiple(&mut column[step + 1..], in_pivot_row, multipliers);
        }
    }

    // The matrix is now upper triangular, so back substitution finds the unknowns from the last to the first.
    for step in (0..size).rev() {
        let matrix_column = &matrix.as_slice()[step * size..][..size];
        for column in right_sides.as_mut_slice().chunks_mut(size) {
            let unknown = column[step] / matrix_column[step];
            column[step] = unknown;
            subtract_multiple(&mut column[..step], unknown, matrix_column);
        }
    }
    Some(right_sides)
}

fn subtract_multiple<T: ComplexField + Copy>(targets: &mut [T], factor: T, sources: &[T]) {
    for (target, &source) in targets.iter_mut().zip(sources) {
        *target -= factor * source;
    }
}

#[cfg(test)]
mod tests {
    use num_complex::Complex64;

    use super::*;

    #[test]
    fn the_solution_is_exactly_that_of_an_lu_decomposition() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut entry = |_, _| Complex64::new(random.f64() - 0.5, random.f64() - 0.5);
        let matrix = DMatrix::from_fn(23, 23, &mut entry);
        let right_sides = DMatrix::from_fn(23, 6, &mut entry);
        let expected = matrix.clone().lu().solve(&right_sides).unwrap();
        assert_eq!(solve(matrix, right_sides), Some(expected));
    }

    #[test]
    fn a_singular_matrix_has_no_solution() {
        assert_eq!(solve(DMatrix::from_element(3, 3, 1.0_f64), DMatrix::zeros(3, 1)), None);
    }
}
