//! The example's barge moves as it does in deepswell's own world.

#[path = "../examples/own_rapier.rs"]
#[allow(dead_code, reason = "it is a program too")]
mod own_rapier;
#[path = "../../tests/common/voyage.rs"]
mod voyage;

#[test]
fn the_barge_moves_in_a_host_s_rapier_as_it_does_in_our_world() {
    let states = own_rapier::float(&voyage::sea()).unwrap();
    voyage::assert_same_ship("rapier in f32", voyage::motions(&states));
}

#[test]
fn a_ship_in_a_host_s_world_takes_at_most_twenty_lines() {
    let source = include_str!("../examples/own_rapier.rs");
    let from_the_water = source.lines().skip_while(|line| !line.contains("Water::new"));
    let line_count = from_the_water.take_while(|line| !line.is_empty()).count();
    assert!((10..=20).contains(&line_count), "{line_count} lines");
}
