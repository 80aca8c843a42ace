//! Combo graphs keep their rules.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use deepswell::combat::{Blow, Condition, Fighter, Loader, Machine, Progress};

use crate::common::ring::{Ring, TICK_S, assert_refused, parse};

/// `a` lasts a second, with a window from 0.3 to 0.6 s. `b` and `c` follow it, on Light and Heavy.
fn graph(fires: &str, more_edges: &str) -> String {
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
node.a = {{ seconds = 1.0, tasks = [{{ do = "window", from = 0.3, to = 0.6, fires = "{fires}" }}] }}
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

fn playing(fires: &str, more_edges: &str) -> Ring {
    let mut ring = Ring::new(&graph(fires, more_edges));
    assert_eq!(ring.tap("Light").node(), Some("a"));
    ring
}

/// The nodes that play while a key is tapped every third of a second.
fn chain(ring: &mut Ring, keys: &[&str]) -> Vec<String> {
    let mut nodes = Vec::new();
    for tick in 0..240 {
        keys.iter().for_each(|key| _ = ring.key(0, key, false));
        keys.get(tick / 20).filter(|_| tick % 20 == 0).into_iter().for_each(|key| _ = ring.key(0, key, true));
        nodes.extend(ring.run(TICK_S).node().map(str::to_owned));
    }
    nodes.dedup();
    nodes
}

#[test]
fn a_window_fires_at_once_or_at_its_end() {
    assert_eq!(playing("at-once", "").run(0.3).tap("Light").node(), Some("b"));
    let mut ring = playing("at-end", "");
    assert_eq!(ring.run(0.3).tap("Light").run(0.6 - 0.3 - 4.0 * TICK_S).node(), Some("a"));
    assert_eq!(ring.run(TICK_S).node(), Some("b"));
}

#[test]
fn a_trigger_outside_the_window_is_lost_and_entry_inputs_are_ignored_while_a_combo_plays() {
    for fires in ["at-once", "at-end"] {
        let mut ring = playing(fires, "");
        assert_eq!(ring.run(0.2).tap("Light").run(0.4).tap("Light").run(0.2).node(), Some("a"));
        assert_eq!(ring.run(0.15).node(), None, "neither press began it again");
        assert_eq!(ring.tap("Light").node(), Some("a"));
    }
}

#[test]
fn edges_are_tried_by_priority_and_then_in_order() {
    let both = |more| playing("at-end", more).run(0.3).tap("Heavy").tap("Light").run(0.4).node().map(str::to_owned);
    assert_eq!(both("").as_deref(), Some("b"));
    assert_eq!(both(r#"{ from = "a", to = "c", trigger = "Trigger.Heavy", priority = 1 }"#).as_deref(), Some("c"));
}

#[test]
fn a_trigger_must_match_exactly() {
    assert_eq!(playing("at-once", "").run(0.3).tap("Dodge").node(), Some("a"));
    let soft = r#"{ from = "a", to = "c", trigger = "Trigger.Light.Soft", priority = 9 }"#;
    assert_eq!(playing("at-once", soft).run(0.3).tap("Light").node(), Some("b"));
}

#[test]
fn an_edge_whose_condition_fails_gives_way_to_the_next() {
    let hurt = r#"{ from = "a", to = "c", trigger = "Trigger.Light", priority = 1, conditions = [{ is = "below", attribute = "Health", value = 50 }] }"#;
    for (damage, node) in [(10.0, "b"), (60.0, "c")] {
        let mut ring = playing("at-once", hurt);
        ring.arena.strike(Blow::new(ring.ids[0], damage));
        assert_eq!(ring.run(0.3).tap("Light").node(), Some(node));
    }
}

#[test]
fn the_mapping_turns_releases_and_gameplay_tags_into_triggers() {
    let more = r#"{ from = "a", to = "b", trigger = "Trigger.HeavyReleased" }, { from = "a", to = "c", trigger = "Trigger.Hurt" }"#;
    let mut ring = playing("at-once", more);
    assert_eq!(ring.run(0.3).key(0, "Swap", true).run(0.1).node(), Some("a"));
    assert_eq!(ring.key(0, "Swap", false).run(TICK_S).node(), Some("b"));

    let mut ring = playing("at-once", more);
    ring.run(0.3);
    ring.arena.strike(Blow::new(ring.ids[0], 1.0));
    assert_eq!(ring.run(TICK_S).node(), Some("c"), "an event");
    let mut ring = playing("at-once", more);
    ring.run(0.3).apply(0, "bleeding");
    assert_eq!(ring.node(), Some("c"), "a tag that is gained");
}

#[test]
fn an_edge_from_any_needs_no_window_but_needs_a_combo() {
    let any = r#"{ from = "any", to = "c", trigger = "Trigger.Light.Soft" }"#;
    assert_eq!(playing("at-end", any).tap("Dodge").node(), Some("c"));
    assert_eq!(
        playing("at-end", any).tap("Dodge").run(0.5).tap("Dodge").run(0.5).node(),
        None,
        "it does not lead to itself"
    );
    assert_eq!(Ring::new(&graph("at-end", any)).tap("Dodge").node(), None);
}

#[test]
fn the_graph_does_work_only_when_triggered() {
    struct Counted(Arc<AtomicUsize>);
    impl Condition for Counted {
        fn holds(&self, _: &Fighter, _: Progress) -> bool {
            self.0.fetch_add(1, Ordering::Relaxed) == usize::MAX
        }
    }
    let asked = Arc::new(AtomicUsize::new(0));
    let loader = Loader::default().with_condition("counted", {
        let asked = asked.clone();
        move |_| Ok(Counted(asked.clone()))
    });
    let edges = ["entry", "any", "a"].map(|it| {
        format!(
            r#"{{ from = "{it}", to = "b", trigger = "Trigger.Light.Soft", conditions = [{{ is = "counted" }}] }},"#
        )
    });
    let mut ring =
        Ring::of(parse(&loader, &graph("at-once", &edges.concat())).unwrap(), Machine::Standalone, &[[0.0; 2]]);
    ring.run(2.0).tap("Light").run(2.0).tap("Light").run(0.3);
    assert_eq!(asked.load(Ordering::Relaxed), 0);
    ring.tap("Dodge").run(2.0);
    assert_eq!(asked.load(Ordering::Relaxed), 2);
}

#[test]
fn the_cutlass_has_a_light_chain_and_a_heavy_branch() {
    let mut ring = Ring::at("", &[[0.0, 0.0], [1.4, 0.0]]);
    assert_eq!(chain(&mut ring, &["Light", "Light", "Light"]), ["slash", "backhand", "thrust"]);
    assert_eq!(ring.run(1.0).health(1), 100.0 - 14.0 - 16.0 - 24.0 - 3.0 * 2.0, "three cuts, and the bleeding");
    assert_eq!(chain(&mut Ring::new(""), &["Light", "Heavy"]), ["slash", "chop"]);
}

#[test]
fn the_cutlass_s_heavy_blow_is_held_and_released() {
    for (held_s, node) in [(0.2, "chop"), (1.5, "cleave")] {
        let mut ring = Ring::new("");
        assert_eq!(ring.key(0, "Heavy", true).run(held_s).node(), Some("wind-up"));
        assert_eq!(ring.key(0, "Heavy", false).run(TICK_S).node(), Some(node));
        assert_eq!(ring.run(0.5).is_running(1, "knockdown"), node == "cleave");
    }
}

#[test]
fn a_dodge_cancels_the_cutlass_from_any_node() {
    for key in ["Light", "Heavy"] {
        let mut ring = Ring::new("");
        assert_eq!(ring.tap(key).tap("Dodge").node(), Some("dodge"));
        ring.arena.strike(Blow::new(ring.ids[0], 50.0));
        assert!(ring.run(1.0).health(1) == 100.0 && ring.health(0) == 100.0 && ring.characters[0].position_m.x < -1.0);
    }
}

#[test]
fn the_axe_has_a_graph_of_its_own() {
    for (other_m, nodes) in [(1.0, &["hew", "fell"][..]), (9.0, &["hew"])] {
        let mut ring = Ring::at("", &[[0.0, 0.0], [other_m, 0.0]]);
        assert_eq!(chain(ring.tap("Swap").run(0.5), &["Light", "Reload", "Heavy"]), nodes);
    }
}

#[test]
fn a_faulty_graph_is_an_error_with_its_file_line_and_remedy() {
    let faulty = |old: &str, new: &str| {
        graph("at-end", "")
            .lines()
            .map(|it| if it.contains(old) { it.replace(old, new) + " #!\n" } else { format!("{it}\n") })
            .collect::<String>()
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
fn the_manual_s_new_weapon_is_added_with_a_file_alone() {
    let page = include_str!("../docs/weapons.md").replace('\r', "");
    let (file, folder) =
        (page.split("```toml\n").nth(1).unwrap().split("```").next().unwrap(), tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("rapier.toml"), file).unwrap();
    let mut ring = Ring::of(Loader::default().load(&folder).unwrap(), Machine::Standalone, &[[0.0, 0.0], [1.7, 0.0]]);
    assert_eq!(chain(&mut ring, &["Light", "Light", "Light"]), ["jab", "flick", "run-through"]);
    assert_eq!(ring.health(1), 100.0 - 8.0 - 12.0 - 30.0);
}

#[test]
fn one_node_s_clip_follows_another_s_with_no_gap() {
    let (mut ring, mut clips) = (Ring::new(""), Vec::new());
    for tick in 0..50 {
        clips.push(ring.key(0, "Light", tick % 10 == 0).run(TICK_S).clip(0).map(str::to_owned));
    }
    clips.dedup();
    assert_eq!(clips[..2], ["slash", "backhand"].map(|it| Some(it.to_owned())));
}
