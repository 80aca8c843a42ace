//! The rules of combo graphs: windows, triggers, priorities and conditions, and the built-in weapons.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use deepswell::combat::{Condition, Fighter, Loader, Machine, Progress};

use crate::common::ring::{Fight, TICK_S, assert_refused, parse};

/// A weapon whose node `a` lasts a second, with a window from 0.3 to 0.6 s. Light leads on to `b`, and Heavy to `c`.
fn graph(window_mode: &str, more_edges: &str) -> String {
    format!(
        r#"tags = ["Trigger.Light.Soft", "Trigger.Hurt"]
fighter.weapon = "stick"
weapon.name = "stick"
mapping = [
  {{ press = "Input.Light", trigger = "Trigger.Light" }},
  {{ press = "Input.Heavy", trigger = "Trigger.Heavy" }},
  {{ press = "Input.Dodge", trigger = "Trigger.Light.Soft" }},
  {{ release = "Input.Swap", trigger = "Trigger.HeavyReleased" }},
  {{ tag = "Event.Damaged", trigger = "Trigger.Hurt" }},
  {{ tag = "State.Bleeding", trigger = "Trigger.Hurt" }},
]
node.entry.kind = "entry"
node.any.kind = "any"
node.a = {{ seconds = 1.0, tasks = [{{ do = "window", from = 0.3, to = 0.6, fires = "{window_mode}" }}] }}
node.b.seconds = 1.0
node.c.seconds = 1.0
edge = [
  {{ from = "entry", to = "a", trigger = "Trigger.Light" }},
  {{ from = "a", to = "b", trigger = "Trigger.Light" }},
  {{ from = "a", to = "c", trigger = "Trigger.Heavy" }},
  {more_edges}
]"#
    )
}

/// A fight in which fighter 0 is two ticks into the node `a` of [`graph`].
fn in_node_a(window_mode: &str, more_edges: &str) -> Fight {
    let mut fight = Fight::duel(&graph(window_mode, more_edges));
    assert_eq!(fight.tap("Light").combo_node(), Some("a"));
    fight
}

/// Taps each button in turn, a third of a second apart, and returns the nodes that play in four seconds.
fn nodes_played(fight: &mut Fight, buttons: &[&str]) -> Vec<String> {
    const TICKS_BETWEEN_TAPS: usize = 20;
    let mut nodes = Vec::new();
    for tick in 0..240 {
        fight.inputs[0].buttons = 0;
        if tick % TICKS_BETWEEN_TAPS == 0
            && let Some(button) = buttons.get(tick / TICKS_BETWEEN_TAPS)
        {
            fight.press(0, button);
        }
        nodes.extend(fight.tick().combo_node().map(str::to_owned));
    }
    nodes.dedup();
    nodes
}

#[test]
fn a_window_fires_at_once_or_at_its_end() {
    assert_eq!(in_node_a("at-once", "").run(0.3).tap("Light").combo_node(), Some("b"));

    let mut fight = in_node_a("at-end", "");
    fight.run(0.3).tap("Light");
    // The two taps have taken four ticks, so this stops at the window's last tick.
    assert_eq!(fight.run(0.6 - 0.3 - 4.0 * TICK_S).combo_node(), Some("a"));
    assert_eq!(fight.tick().combo_node(), Some("b"));
}

#[test]
fn a_trigger_outside_the_window_is_lost_and_entry_inputs_are_ignored_while_a_combo_plays() {
    for window_mode in ["at-once", "at-end"] {
        let mut fight = in_node_a(window_mode, "");
        assert_eq!(fight.run(0.2).tap("Light").run(0.4).tap("Light").run(0.2).combo_node(), Some("a"));
        assert_eq!(fight.run(0.15).combo_node(), None, "neither press began the combo again");
        assert_eq!(fight.tap("Light").combo_node(), Some("a"));
    }
}

#[test]
fn edges_are_tried_by_priority_and_then_in_order() {
    let heavy_first = r#"{ from = "a", to = "c", trigger = "Trigger.Heavy", priority = 1 }"#;
    for (more_edges, next_node) in [("", "b"), (heavy_first, "c")] {
        let mut fight = in_node_a("at-end", more_edges);
        assert_eq!(fight.run(0.3).tap("Heavy").tap("Light").run(0.4).combo_node(), Some(next_node));
    }
}

#[test]
fn a_trigger_must_match_exactly() {
    // Dodge is mapped to a child of the trigger that Light is mapped to.
    assert_eq!(in_node_a("at-once", "").run(0.3).tap("Dodge").combo_node(), Some("a"));
    let on_the_child = r#"{ from = "a", to = "c", trigger = "Trigger.Light.Soft", priority = 9 }"#;
    assert_eq!(in_node_a("at-once", on_the_child).run(0.3).tap("Light").combo_node(), Some("b"));
}

#[test]
fn an_edge_whose_condition_fails_gives_way_to_the_next() {
    let is_wounded = r#"{ is = "below", attribute = "Health", value = 50 }"#;
    let edge =
        format!(r#"{{ from = "a", to = "c", trigger = "Trigger.Light", priority = 1, conditions = [{is_wounded}] }}"#);
    for (damage, next_node) in [(10.0, "b"), (60.0, "c")] {
        let mut fight = in_node_a("at-once", &edge);
        fight.hurt(0, damage);
        assert_eq!(fight.run(0.3).tap("Light").combo_node(), Some(next_node));
    }
}

#[test]
fn the_mapping_turns_releases_and_gameplay_tags_into_triggers() {
    let edges = r#"{ from = "a", to = "b", trigger = "Trigger.HeavyReleased" },
        { from = "a", to = "c", trigger = "Trigger.Hurt" }"#;
    let mut fight = in_node_a("at-once", edges);
    assert_eq!(fight.run(0.3).press(0, "Swap").run(0.1).combo_node(), Some("a"));
    assert_eq!(fight.release(0, "Swap").tick().combo_node(), Some("b"), "a release");

    let mut fight = in_node_a("at-once", edges);
    fight.run(0.3).hurt(0, 1.0);
    assert_eq!(fight.tick().combo_node(), Some("c"), "an event");

    let mut fight = in_node_a("at-once", edges);
    fight.run(0.3).apply(0, "bleeding");
    assert_eq!(fight.combo_node(), Some("c"), "a tag that is gained");
}

#[test]
fn an_edge_from_any_needs_no_window_but_needs_a_combo() {
    let from_any = r#"{ from = "any", to = "c", trigger = "Trigger.Light.Soft" }"#;
    let mut fight = in_node_a("at-end", from_any);
    assert_eq!(fight.tap("Dodge").combo_node(), Some("c"));
    assert_eq!(fight.run(0.5).tap("Dodge").run(0.5).combo_node(), None, "the edge does not restart its own node");
    assert_eq!(Fight::duel(&graph("at-end", from_any)).tap("Dodge").combo_node(), None);
}

#[test]
fn the_graph_does_work_only_when_triggered() {
    /// A condition that never holds, and counts how often it is tested.
    struct Counted(Arc<AtomicUsize>);
    impl Condition for Counted {
        fn holds(&self, _: &Fighter, _: Progress) -> bool {
            self.0.fetch_add(1, Ordering::Relaxed);
            false
        }
    }
    let tests = Arc::new(AtomicUsize::new(0));
    let counter = tests.clone();
    let loader = Loader::default().with_condition("counted", move |_| Ok(Counted(counter.clone())));
    let edges = ["entry", "any", "a"].map(|from| {
        format!(
            r#"{{ from = "{from}", to = "b", trigger = "Trigger.Light.Soft", conditions = [{{ is = "counted" }}] }},"#
        )
    });
    let data = parse(&loader, &graph("at-once", &edges.concat())).unwrap();
    let mut fight = Fight::with_data(data, Machine::Standalone, &[[0.0, 0.0]]);
    fight.run(2.0).tap("Light").run(2.0).tap("Light").run(0.3);
    assert_eq!(tests.load(Ordering::Relaxed), 0);
    fight.tap("Dodge").run(2.0);
    assert_eq!(tests.load(Ordering::Relaxed), 2, "the edges from Any and from `a`");
}

#[test]
fn the_clip_of_one_node_follows_that_of_another_with_no_gap() {
    let mut fight = Fight::duel("");
    let mut clips = Vec::new();
    for tick in 0..50 {
        if tick % 10 == 0 {
            fight.press(0, "Light");
        }
        clips.push(fight.tick().clip(0).unwrap_or("no clip").to_owned());
        fight.release(0, "Light");
    }
    clips.dedup();
    assert_eq!(clips[..2], ["slash", "backhand"]);
}

#[test]
fn the_cutlass_has_a_light_chain_and_a_heavy_branch() {
    let mut fight = Fight::at("", &[[0.0, 0.0], [1.4, 0.0]]);
    assert_eq!(nodes_played(&mut fight, &["Light", "Light", "Light"]), ["slash", "backhand", "thrust"]);
    assert_eq!(fight.run(1.0).health(1), 100.0 - 14.0 - 16.0 - 24.0 - 3.0 * 2.0, "three cuts, and the bleeding");
    assert_eq!(nodes_played(&mut Fight::duel(""), &["Light", "Heavy"]), ["slash", "chop"]);
}

#[test]
fn the_heavy_attack_of_the_cutlass_is_held_and_released() {
    for (held_s, node) in [(0.2, "chop"), (1.5, "cleave")] {
        let mut fight = Fight::duel("");
        assert_eq!(fight.press(0, "Heavy").run(held_s).combo_node(), Some("wind-up"));
        assert_eq!(fight.release(0, "Heavy").tick().combo_node(), Some(node));
        assert_eq!(fight.run(0.5).is_running(1, "knockdown"), node == "cleave");
    }
}

#[test]
fn a_dodge_cancels_the_cutlass_from_any_node() {
    for attack in ["Light", "Heavy"] {
        let mut fight = Fight::duel("");
        assert_eq!(fight.tap(attack).tap("Dodge").combo_node(), Some("dodge"));
        fight.hurt(0, 50.0);
        fight.run(1.0);
        assert_eq!(fight.health(1), 100.0, "the attack never landed");
        assert_eq!(fight.health(0), 100.0, "the hit was dodged");
        assert!(fight.characters[0].position_m.x < -1.0);
    }
}

#[test]
fn the_axe_follows_up_only_a_hew_that_hits() {
    for (distance_m, nodes) in [(1.0, &["hew", "fell"][..]), (9.0, &["hew"])] {
        let mut fight = Fight::at("", &[[0.0, 0.0], [distance_m, 0.0]]);
        fight.tap("Swap").run(0.5);
        // Reload does nothing here. It only delays the Heavy until the window is open.
        assert_eq!(nodes_played(&mut fight, &["Light", "Reload", "Heavy"]), nodes);
    }
}

#[test]
fn a_faulty_graph_is_an_error_with_its_file_line_and_remedy() {
    // This replaces a piece of the sound graph, and marks the end of the changed line as the place of the error.
    let faulty = |old: &str, new: &str| -> String {
        let edit = |line: &str| if line.contains(old) { line.replace(old, new) + " #!\n" } else { format!("{line}\n") };
        graph("at-end", "").lines().map(edit).collect()
    };
    assert_refused(&faulty(r#"to = "c""#, r#"to = "d""#), &["unknown node `d`", "leads nowhere", "add that node"]);
    assert_refused(
        &faulty("node.b.seconds = 1.0", "node.b.seconds = 1.0\nnode.lost = {}"),
        &["`lost` is unreachable", "add an edge"],
    );
    assert_refused(&faulty("to = 0.6", "to = 1.2"), &["window lies outside its action", "1.00 s", "lengthen"]);
    assert_refused(&faulty("to = 0.6", "to = 0.2"), &["after `from`"]);
    assert_refused(&faulty(r#"to = "c""#, r#"to = "entry""#), &["choose an action node"]);
    assert_refused(&faulty(r#"from = "a", to = "c""#, r#"from = "b", to = "c""#), &["has no window"]);
    assert_refused(
        &faulty(r#""c", trigger = "Trigger.Heavy""#, r#""c", trigger = "Trigger.Dodge""#),
        &["add a [[mapping]]"],
    );
    assert_refused(&faulty(r#"press = "Input.Heavy""#, r#"press = "State.Dead""#), &["under `Input`"]);
}

#[test]
fn the_new_weapon_in_the_manual_is_added_with_a_file_alone() {
    let page = include_str!("../docs/weapons.md").replace('\r', "");
    let (_, from_first_block) = page.split_once("```toml\n").unwrap();
    let (weapon_file, _) = from_first_block.split_once("```").unwrap();
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("rapier.toml"), weapon_file).unwrap();

    let data = Loader::default().load(&folder).unwrap();
    let mut fight = Fight::with_data(data, Machine::Standalone, &[[0.0, 0.0], [1.7, 0.0]]);
    assert_eq!(nodes_played(&mut fight, &["Light", "Light", "Light"]), ["jab", "flick", "run-through"]);
    assert_eq!(fight.health(1), 100.0 - 8.0 - 12.0 - 30.0);
}
