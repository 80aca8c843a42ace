//! Finds what is wrong with a model's triangles, so that the user can be told. Remeshing mends all of it alike.

use std::collections::HashMap;

use crate::hull::area_vector;
use crate::model::{Triangle, bounds};

/// A line for each kind of fault.
pub(super) fn faults(triangles: &[Triangle]) -> Vec<String> {
    let [least_m, greatest_m] = bounds(triangles);
    let weld_m = 1e-6 * least_m.distance(greatest_m);
    let mut vertices = HashMap::new();
    let (mut faces, mut edges, mut flat, mut volume_m3) = (Vec::new(), Vec::new(), 0, 0.0);
    for triangle in triangles {
        let mut face = triangle.map(|corner_m| {
            let next = vertices.len();
            *vertices.entry(((corner_m - least_m) / weld_m).round().as_ivec3()).or_insert(next)
        });
        let [a, b, c] = face;
        if a == b || b == c || c == a {
            flat += 1;
            continue;
        }
        volume_m3 += area_vector(*triangle).dot(triangle[0] - least_m.midpoint(greatest_m)) / 3.0;
        edges.extend([(a, b), (b, c), (c, a)].map(|(from, to)| ([from.min(to), from.max(to)], from < to)));
        face.sort_unstable();
        faces.push(face);
    }
    faces.sort_unstable();
    edges.sort_unstable();
    let doubled = faces.windows(2).filter(|pair| pair[0] == pair[1]).count();
    let uses = || edges.chunk_by(|a, b| a.0 == b.0);
    let open = uses().filter(|uses| uses.len() == 1).count();
    let crossed = uses().filter(|uses| uses.len() == 2 && uses[0].1 == uses[1].1).count();

    let found = [
        (flat > 0, format!("ignored {flat} triangles that have no area")),
        (doubled > 0, format!("merged {doubled} doubled triangles")),
        (open > 0, format!("closed or left out the holes and sheets along {open} open edges")),
        (crossed > 0, format!("rewound the triangles along {crossed} edges where the winding changed")),
        (volume_m3 < 0.0 && doubled == 0 && crossed == 0, "turned it right side out: it was wound inward".to_owned()),
    ];
    found.into_iter().filter_map(|(is_so, line)| is_so.then_some(line)).collect()
}
