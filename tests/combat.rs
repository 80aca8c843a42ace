//! Tags, effects, damage, abilities and reactions keep their rules. `matches.rs` has cannons and whole games.

use std::path::Path;

use deepswell::combat::{
    Act, AttributeId, Blow, CombatData, Condition, Damage, DamageStage, EffectId, Fields, Fighter, Loader, Machine,
    Notice, Progress, Side, Tag, Task,
};
use deepswell::glam::{DQuat, DVec2, DVec3, dvec2, dvec3};
use deepswell::{BodyState, Command, Motion};

use crate::common;
use crate::common::ring::{Ring, TICK_S, assert_refused, parse};

const EFFECTS: &str = r#"
tags = ["State.Blessed", "Cue.Bless", "Data.Power", "Event.Blessed"]
attribute.Might = { base = 10.0 }
[effect]
train = { modifiers = [{ attribute = "Might", add = 1.0 }] }
add = { duration = 1.0, modifiers = [{ attribute = "Might", add = 5.0 }], grants = ["State.Blessed"], cue = "Cue.Bless" }
double = { duration = "infinite", modifiers = [{ attribute = "Might", multiply = 2.0 }], grants = ["State.Blessed"] }
fix = { duration = "infinite", modifiers = [{ attribute = "Might", override = 3.0 }] }
grow = { duration = 2.0, period = 0.5, modifiers = [{ attribute = "Might", add = 1.0 }] }
stack = { duration = 1.0, stacking = "stack", max_stacks = 3, modifiers = [{ attribute = "Might", add = 1.0 }] }
separate = { duration = 1.0, stacking = "separate", modifiers = [{ attribute = "Might", add = 1.0 }] }
ignore = { duration = 1.0, stacking = "ignore", modifiers = [{ attribute = "Might", add = 1.0 }] }
given = { modifiers = [{ attribute = "Might", add = "Data.Power" }] }
chain = { modifiers = [{ attribute = "Might", add = 100.0 }], applies = ["given"] }
mend = { modifiers = [{ attribute = "Health", add = 500.0 }], blocked_by = ["State.Dead"] }
wither = { duration = 0.5, modifiers = [{ attribute = "MaxHealth", add = -500.0 }] }
vigour = { duration = 0.7, modifiers = [{ attribute = "MaxHealth", multiply = 1.5 }] }
plate = { duration = "infinite", modifiers = [{ attribute = "Armour", add = 0.25 }] }
"#;

fn strike(ring: &mut Ring, damage: f64) {
    ring.arena.strike(Blow::new(ring.ids[1], damage).by(ring.ids[0]));
}

fn deaths(ring: &Ring) -> usize {
    ring.count(|it| matches!(it, Notice::Killed { .. }))
}

fn cues(ring: &Ring) -> usize {
    ring.count(|it| matches!(it, Notice::Cue { .. }))
}

#[test]
fn a_tag_matches_itself_exactly_and_its_parents_loosely() {
    let ring = Ring::new(r#"tags = ["A.B.C", "A.BC", "A-B", "AB"]"#);
    let [a, b, c, bc, hyphen, ab] = ["A", "A.B", "A.B.C", "A.BC", "A-B", "AB"].map(|it| ring.find::<Tag>(it));
    assert!(c.is_within(c) && c.is_within(b) && c.is_within(a) && bc.is_within(a) && c != b);
    assert!(!b.is_within(c) && !bc.is_within(b) && !ab.is_within(a) && !hyphen.is_within(a));
    assert_eq!(ring.arena.data().name(c), "A.B.C");
}

#[test]
fn tags_are_counted() {
    let mut ring = Ring::new(EFFECTS);
    ["add", "double"].into_iter().for_each(|it| ring.apply(0, it));
    let count = |ring: &Ring, name| ring.fighter(0).tags().count(ring.find(name));
    assert!(count(&ring, "State.Blessed") == 2 && count(&ring, "State") == 0 && ring.has(0, "State"));
    assert_eq!(count(ring.run(1.0), "State.Blessed"), 1);
}

#[test]
fn instant_effects_change_the_base_and_lasting_ones_the_current_value() {
    let mut ring = Ring::new(EFFECTS);
    let might = |ring: &Ring| (ring.fighter(0).base(ring.find("Might")), ring.value(0, "Might"));
    for (effect, expected) in [("train", 11.0), ("double", 22.0), ("add", 32.0), ("fix", 3.0)] {
        ring.apply(0, effect);
        assert_eq!(might(&ring), (11.0, expected), "{effect}");
    }
    assert!(ring.arena.remove_effect(ring.ids[0], ring.find("fix")));
    assert_eq!(might(ring.run(1.0 - TICK_S)).1, 32.0);
    assert_eq!(might(ring.run(TICK_S)).1, 22.0, "a timed effect ends on its tick");
    assert_eq!(might(ring.run(60.0)).1, 22.0, "and an infinite one never");
    assert_eq!(cues(&ring), 1);
}

#[test]
fn a_periodic_effect_executes_once_a_period_and_knows_its_source() {
    let mut ring = Ring::new(EFFECTS);
    ring.arena.apply(ring.ids[0], ring.find("grow"), Some(ring.ids[1]), &[]).unwrap();
    assert_eq!([0.4, 0.1, 9.0].map(|it| ring.run(it).value(0, "Might")), [10.0, 11.0, 14.0]);
    assert_eq!(ring.count(|it| matches!(it, Notice::Executed { source, .. } if *source == Some(ring.ids[1]))), 4);
}

#[test]
fn each_stacking_rule_does_what_it_says() {
    // Applied once, and four times more after 0.6 s. It is then read at once, and after 1.2 s.
    for (effect, expected) in
        [("add", [15.0, 15.0]), ("stack", [13.0, 13.0]), ("separate", [15.0, 14.0]), ("ignore", [11.0, 10.0])]
    {
        let mut ring = Ring::new(EFFECTS);
        ring.apply(0, effect);
        ring.run(0.6);
        (0..4).for_each(|_| ring.apply(0, effect));
        assert_eq!([0.0, 0.6].map(|it| ring.run(it).value(0, "Might")), expected, "{effect}");
    }
}

#[test]
fn a_magnitude_set_by_the_caller_must_be_there() {
    let mut ring = Ring::new(EFFECTS);
    let (me, power, chain) = (ring.ids[0], ring.find("Data.Power"), ring.find("chain"));
    assert!(ring.arena.apply(me, chain, None, &[]).unwrap_err().to_string().contains("Data.Power"));
    assert!(ring.arena.apply(me, chain, None, &[(power, f64::NAN)]).is_err() && ring.value(0, "Might") == 10.0);
    ring.arena.apply(me, chain, None, &[(power, 2.5)]).unwrap();
    assert_eq!(ring.value(0, "Might"), 112.5);
}

#[test]
fn clamping_comes_before_every_change_and_a_hud_hears_only_clamped_values() {
    let mut ring = Ring::new(EFFECTS);
    ring.apply(1, "mend");
    strike(&mut ring, 30.0);
    assert_eq!(ring.run(TICK_S).health(1), 70.0, "the healing beyond 100 was not kept");
    ring.apply(1, "wither");
    assert_eq!([ring.value(1, "MaxHealth"), ring.health(1)], [1.0, 1.0]);
    ring.run(1.0);
    let health: AttributeId = ring.find("Health");
    let changes = ring.notices.iter().filter_map(|it| match *it {
        Notice::Changed { attribute, from, to, .. } if attribute == health => Some([from, to]),
        _ => None,
    });
    assert_eq!(changes.collect::<Vec<_>>(), [[100.0, 70.0], [70.0, 1.0], [1.0, 70.0]]);
    assert_eq!(deaths(&ring) + ring.raised("Event.Damaged"), 1, "clamping does nothing else");
}

#[test]
fn everyone_sees_granted_tags_and_only_the_owner_an_ability_s() {
    let mut ring = Ring::new("");
    ring.key(0, "Shield", true).run(0.1);
    let seen = ring.seen(0).tags;
    assert!(ring.has(0, "State.Shielded") && ring.has(0, "Ability.Action"));
    assert!(seen.has(ring.find("State.Shielded")) && !seen.has(ring.find("Ability")));
}

#[test]
fn damage_passes_zone_shield_and_armour_and_keeps_its_fractions() {
    let mut ring = Ring::at(EFFECTS, &[[0.0, 0.0], [5.0, 0.0]]);
    ring.key(1, "Shield", true).run(0.1).shoot([5.0, 1.6, 0.0]);
    assert_eq!(ring.health(1), 100.0 - 26.25, "35 to the head, through a shield");
    ring.apply(1, "plate");
    ring.key(1, "Shield", false).run(0.1).shoot([5.0, 1.1, 0.0]);
    assert_eq!(ring.health(1), 100.0 - 2.0 * 26.25, "35 to the body, through armour");
    assert_eq!((ring.value(1, "IncomingDamage"), ring.raised("Event.Damaged")), (0.0, 2));
}

#[test]
fn a_blast_and_a_fall_go_through_the_same_pipeline() {
    let mut ring = Ring::at(EFFECTS, &[[0.0, 0.0], [1.0, 0.0], [9.0, 0.0]]);
    ring.apply(1, "plate");
    ring.arena.blast(dvec3(-1.0, 0.875, 0.0), 4.0, &ring.targets(), |it| Blow::new(it, 40.0));
    ring.tick();
    assert_eq!([0, 1, 2].map(|it| ring.health(it)), [70.0, 85.0, 100.0]);

    ring.apply(2, "plate");
    ring.characters[2].position_m.y = 6.0;
    ring.characters[2].launch(DVec3::ZERO);
    let landing_m_s = (2.0 * 1.5 * 9.81 * 6.0_f64).sqrt();
    common::assert_close(100.0 - ring.run(2.0).health(2), 0.75 * 12.0 * (landing_m_s - 10.0), 0.06, "a fall of 6 m");
}

#[test]
fn a_bad_blow_and_a_friend_s_do_no_harm() {
    let mut ring = Ring::new("");
    [f64::NAN, -50.0].into_iter().for_each(|it| strike(&mut ring, it));
    ring.tick();
    [0, 1].into_iter().for_each(|it| ring.arena.set_team(ring.ids[it], Some(3)));
    strike(&mut ring, 50.0);
    assert_eq!((ring.run(0.1).health(1), ring.raised("Event.Damaged")), (100.0, 0));
}

#[test]
fn death_comes_once_hides_the_weapon_credits_the_killer_and_releases_control() {
    let mut ring = Ring::at("", &[[0.0, 0.0], [1.0, 0.0], [5.0, 5.0]]);
    ring.key(1, "Shield", true).run(0.1);
    [10.0, 500.0].into_iter().for_each(|it| strike(&mut ring, it));
    ring.arena.strike(Blow::new(ring.ids[1], 500.0).by(ring.ids[2]));
    let seen = ring.run(TICK_S).seen(1);
    assert!(seen.is_dead && seen.weapon.is_none() && ring.has(1, "State.Dead") && !ring.has(1, "State.Shielded"));

    strike(&mut ring, 500.0);
    ring.inputs[1].command = Command::walk(DVec2::X).with_jump(true);
    ring.key(1, "Swing", true).run(1.0);
    assert_eq!((ring.raised("Event.Death"), deaths(&ring), ring.health(1)), (1, 1, 0.0));
    assert_eq!(ring.count(|it| matches!(it, Notice::Killed { killer, .. } if *killer == Some(ring.ids[0]))), 1);
    assert!(ring.characters[1].position_m == DVec3::X && ring.fighter(1).running().len() == 0);
}

#[test]
fn abilities_survive_respawn() {
    let mut ring = Ring::new("");
    ring.tap("Swap").run(0.5).shoot([0.0, 9.0, 0.0]);
    ring.arena.strike(Blow::new(ring.ids[0], 500.0));
    ring.run(0.1);
    ring.arena.respawn(ring.ids[0]);
    assert!(!ring.has(0, "State.Dead") && ring.health(0) == 100.0 && ring.value(0, "Ammo") == 4.0);
    assert!(ring.tap("Swing").is_running(0, "swing") && ring.fighter(0).weapon() == ring.find("axe"));
}

#[test]
fn a_swing_hits_each_target_once_and_never_its_owner() {
    // The sphere's front reaches 0.3 + 0.5 + 0.5 m, and a capsule is 0.3 m thick.
    let mut ring = Ring::at("", &[[0.0, 0.0], [1.59, 0.0], [0.8, 0.7], [0.8, -0.81], [-0.7, 0.0], [1.61, 0.0]]);
    ring.tap("Swing").run(1.0);
    assert_eq!([0, 1, 2, 3, 4, 5].map(|it| ring.health(it)), [100.0, 90.0, 90.0, 100.0, 100.0, 100.0]);
    assert_eq!(ring.count(|it| matches!(it, Notice::Swept { radius_m: 0.5, .. })), 9);
}

#[test]
fn a_swing_is_judged_in_the_deck_s_frame_and_stopped_by_a_wall() {
    let mut ring = Ring::at("", &[[0.0, 0.0], [1.59, 0.0]]);
    let stale = ring.targets();
    ring.ship =
        BodyState::default().with_rotation(DQuat::from_rotation_z(0.6)).with_velocities(DVec3::X * 40.0, DVec3::ZERO);
    ring.run(0.5).key(0, "Swing", true);
    (0..40).for_each(|_| ring.tick_among(&stale));
    assert_eq!(ring.health(1), 90.0);
    assert_eq!(Ring::at("", &[[-6.4, 0.0], [-5.6, 0.0]]).tap("Swing").run(1.0).health(1), 100.0);
}

#[test]
fn a_swing_cannot_start_while_falling_and_locks_movement() {
    let mut ring = Ring::at("", &[[0.0, 0.0]]);
    ring.inputs[0].command = Command::default().with_jump(true);
    assert!(!ring.run(0.1).tap("Swing").is_running(0, "swing"));
    ring.run(1.0).inputs[0].command = Command::walk(DVec2::X);
    assert_eq!(ring.tap("Swing").run(0.45).characters[0].position_m, DVec3::ZERO);
    assert!(ring.run(0.5).characters[0].position_m.x > 0.5);
}

#[test]
fn the_library_reports_clip_and_phase() {
    let mut ring = Ring::new("");
    let seen = ring.key(0, "Swing", true).run(0.25).seen(0);
    assert_eq!(seen.clip, Some((ring.find("punch"), 0.5)));
    assert_eq!(ring.run(0.3).clip(0), None);
}

#[test]
fn a_pistol_has_zones_ammunition_a_cooldown_and_a_reload() {
    let mut ring = Ring::at("attribute.Health = { base = 1000.0 }", &[[0.0, 0.0], [8.0, 0.0], [9.0, 0.0], [-8.0, 0.0]]);
    let losses = [[8.0, 1.6, 0.0], [8.0, 1.1, 0.0], [8.0, 0.4, 0.0], [-8.0, 1.1, 0.0], [8.0, 1.1, 0.0]]
        .map(|at_m| ring.health(1) - ring.shoot(at_m).health(1));
    assert_eq!(losses, [52.5, 35.0, 26.25, 0.0, 0.0], "head, body, legs, the wall, and empty");
    assert_eq!([ring.health(2), ring.health(3), ring.value(0, "Ammo")], [1000.0, 1000.0, 0.0]);

    assert!(ring.tap("Reload").run(1.7).has(0, "State.Reloading") && ring.value(0, "Ammo") == 0.0);
    assert!(!ring.run(0.2).has(0, "State.Reloading") && ring.value(0, "Ammo") == 4.0);
    assert!(!ring.tap("Reload").has(0, "State.Reloading"), "it is full");
    (0..36).for_each(|_| _ = ring.tap("Fire"));
    assert_eq!(ring.value(0, "Ammo"), 2.0, "two shots in 1.2 s, however fast the trigger is pulled");
}

#[test]
fn a_heal_is_channelled_and_damage_interrupts_it() {
    let mut ring = Ring::new("");
    strike(&mut ring, 60.0);
    assert!(ring.run(0.1).key(1, "Heal", true).run(1.9).has(1, "State.Casting") && ring.health(1) == 40.0);
    assert!(!ring.run(0.2).has(1, "State.Casting") && ring.health(1) == 80.0);
    assert!(
        !ring.key(1, "Heal", false).run(0.1).key(1, "Heal", true).run(0.1).has(1, "State.Casting"),
        "it is cooling down"
    );

    assert!(ring.key(1, "Heal", false).run(2.0).key(1, "Heal", true).run(1.0).has(1, "State.Casting"));
    strike(&mut ring, 1.0);
    assert!(!ring.run(TICK_S).has(1, "State.Casting") && ring.run(3.0).health(1) == 79.0);
}

#[test]
fn required_blocking_and_cancelling_tags_govern_an_ability() {
    let mut ring = Ring::new(&format!(
        r#"{EFFECTS}
        [ability.smite]
        event = "Event.Blessed"
        requires = ["State.Blessed"]
        blocked_by = ["State.Bleeding"]
        cancels = ["Ability.Action"]
        cost = {{ Might = 15.0 }}
        seconds = 0.1"#
    ));
    let smites = |ring: &mut Ring| {
        ring.run(0.2);
        ring.arena.raise(ring.ids[0], ring.find("Event.Blessed"), None);
        ring.is_running(0, "smite")
    };
    (0..20).for_each(|_| ring.apply(0, "train"));
    assert!(!smites(ring.key(0, "Shield", true)));
    ["double", "bleeding"].into_iter().for_each(|it| ring.apply(0, it));
    assert!(!smites(&mut ring) && ring.is_running(0, "shield"));
    assert!(smites(ring.run(3.0)) && !ring.is_running(0, "shield"));
    assert!(smites(&mut ring) && !smites(&mut ring), "its cost can be paid twice");
}

#[test]
fn each_policy_starts_only_where_it_may() {
    let policies = ["local-predicted", "local-only", "server-initiated", "server-only"];
    let text = policies
        .map(|it| {
            format!(
                "ability.{it} = {{ event = \"Go\", policy = \"{it}\", seconds = 9.0, owns = [\"Ability.Reaction\"] }}\n"
            )
        })
        .concat();
    let data = parse(
        &Loader::default(),
        &format!("tags = [\"Go\"]\n{text}ability.stop = {{ input = \"Input.Swap\", cancels = [\"Ability\"] }}"),
    )
    .unwrap();
    let running = |ring: &Ring| policies.map(|it| u8::from(ring.is_running(0, it)));
    let [mut alone, server, mut client] = [Machine::Standalone, Machine::Server, Machine::Client].map(|role| {
        let mut ring = Ring::of(data.clone(), role, &[[0.0; 2], [1.0, 0.0]]);
        ring.arena.raise(ring.ids[0], ring.find("Go"), None);
        ring
    });
    assert_eq!([&alone, &server, &client].map(running), [[1, 1, 1, 1], [1, 0, 1, 1], [1, 1, 0, 0]]);
    assert_eq!(running(alone.tap("Swap")), [0, 0, 0, 1], "no input cancels a server-only ability");
    client.arena.restore(server.fighter(0)).unwrap();
    assert_eq!(running(client.run(TICK_S)), [1, 0, 1, 0], "what the server initiates runs on its owner too");
    assert_eq!(client.tap("Swing").run(1.0).health(1), 100.0, "only a server confirms a hit");
    assert_eq!(client.count(|it| matches!(it, Notice::Struck(_))), 1);
}

#[test]
fn a_blow_s_side_follows_the_dot_products() {
    let side = |degrees: f64| Side::of(DVec2::from_angle((degrees + 70.0).to_radians()) * 3.0, 70_f64.to_radians());
    let expected = [
        (0.0, Side::Front),
        (45.0, Side::Front),
        (45.1, Side::Right),
        (134.9, Side::Right),
        (135.0, Side::Back),
        (-135.0, Side::Back),
        (-134.9, Side::Left),
        (-45.1, Side::Left),
    ];
    assert_eq!(expected.map(|it| side(it.0)), expected.map(|it| it.1));
    assert_eq!([DVec2::ZERO, DVec2::NAN].map(|it| Side::of(it, 1.0)), [Side::Front; 2]);

    let mut ring = Ring::new("");
    ring.ship = BodyState::default().with_rotation(DQuat::from_rotation_y(1.0) * DQuat::from_rotation_x(0.7));
    let from =
        |ring: &Ring, at_m| Blow::new(ring.ids[0], 1.0).coming_from(ring.ship.to_world(at_m), &ring.characters[0]).side;
    assert_eq!(
        [dvec3(0.0, 9.0, 0.1), dvec3(0.0, 9.0, -0.1), DVec3::Y].map(|it| from(ring.run(0.1), it)),
        [Side::Right, Side::Left, Side::Front]
    );
}

#[test]
fn a_reaction_s_clip_is_found_by_its_full_tag_then_its_base_then_the_default() {
    for (weight, from_m, event, clip) in [
        ("Heavy", [0.0, -5.0], "Heavy.Left", "stagger-left"),
        ("Heavy", [5.0, 0.0], "Heavy.Front", "stagger"),
        ("Light", [5.0, 0.0], "Light.Front", "flinch"),
        ("Knockdown", [0.0, 5.0], "Knockdown.Right", "knockdown"),
    ] {
        let mut ring = Ring::new("");
        let blow = Blow::new(ring.ids[0], 1.0).with_reaction(ring.find(&format!("Event.Combat.HitReact.{weight}")));
        ring.arena.strike(blow.coming_from(dvec3(from_m[0], 0.0, from_m[1]), &ring.characters[0]));
        assert_eq!(ring.run(0.2).clip(0), Some(clip));
        assert_eq!((ring.raised(&format!("Event.Combat.HitReact.{event}")), ring.run(2.0).clip(0)), (1, None));
    }
}

#[test]
fn a_knockdown_launches_its_victim_overboard_if_the_rail_is_near() {
    let mut ring = Ring::at("", &[[0.0, 0.0], [3.0, 8.8]]);
    for (&id, character) in ring.ids.iter().zip(&ring.characters) {
        let blow = Blow::new(id, 1.0).with_reaction(ring.find("Event.Combat.HitReact.Knockdown"));
        ring.arena.strike(blow.coming_from(character.position_m - DVec3::Z, character));
    }
    let [midships, by_the_rail] = [0, 1].map(|it| ring.run(0.8).characters[it]);
    assert!(by_the_rail.base().is_none() && by_the_rail.position_m.y < -1.0, "{by_the_rail:?}");
    assert!(midships.motion == Motion::Walking && midships.position_m.distance(DVec3::Z * 2.9) < 0.3, "{midships:?}");
}

#[test]
fn a_programmer_adds_a_task_a_condition_and_a_damage_stage() {
    struct Drain(EffectId, Tag, f64);
    impl Task for Drain {
        fn run(&self, act: &mut Act) {
            act.strike(Blow::new(act.turn.targets[1].id, self.2));
            act.apply(self.0, &[(self.1, self.2)]).unwrap();
        }
    }
    struct IsOdd(AttributeId);
    impl Condition for IsOdd {
        fn holds(&self, fighter: &Fighter, _: Progress) -> bool {
            fighter.attribute(self.0) % 2.0 == 1.0
        }
    }
    struct Cap(f64);
    impl DamageStage for Cap {
        fn pass(&self, damage: &Damage) -> f64 {
            damage.amount.min(self.0)
        }
    }
    let loader = Loader::default()
        .with_task("drain", |it| {
            Ok(Drain(
                it.needed("effect", Fields::named)?,
                it.needed("as", Fields::named)?,
                it.number("rate", 0.0..=99.0)?.unwrap_or(1.0),
            ))
        })
        .with_condition("odd", |it| it.needed("attribute", Fields::named).map(IsOdd))
        .with_stage("cap", |it| it.needed("most", Fields::value).map(Cap));
    let text = format!(
        r#"{EFFECTS}
        [damage]
        stages = [{{ do = "cap", most = 4 }}]
        [ability.drain]
        input = "Input.Patch"
        seconds = 0.05
        conditions = [{{ is = "odd", attribute = "Might" }}]
        tasks = [{{ do = "drain", effect = "given", as = "Data.Power", rate = 7 }}]"#
    );
    let mut ring = Ring::of(parse(&loader, &text).unwrap(), Machine::Standalone, &[[0.0; 2], [5.0, 0.0]]);
    assert_eq!(ring.tap("Patch").run(0.5).health(1), 100.0);
    ring.apply(0, "train");
    assert_eq!([ring.tap("Patch").run(0.5).health(1), ring.value(0, "Might")], [88.0, 32.0]);
    assert!(parse(&Loader::default(), &text).unwrap_err().to_string().contains("unknown condition `odd`"));
}

#[test]
fn capsule_and_zones_are_data_and_new_data_keeps_a_fighter_s_state() {
    let mut ring = Ring::at(EFFECTS, &[[0.0, 0.0], [5.0, 0.0]]);
    ring.shoot([5.0, 1.1, 0.0]).apply(1, "double");
    let giant = r#"fighter = { height = 3.0, zones = [{ tag = "Zone.Head", from = [0, 2.8, 0], to = [0, 2.9, 0], radius = 0.2, scale = 0.2 }] }"#;
    ring.arena.set_data(
        parse(&Loader::default(), &format!("attribute.Aim = {{}}\n{giant}\n{}", EFFECTS.replace("10.0", "50.0")))
            .unwrap(),
    );
    assert_eq!([ring.health(1), ring.value(1, "Might"), ring.value(0, "Ammo")], [65.0, 100.0, 3.0]);
    assert_eq!(ring.shoot([5.0, 1.1, 0.0]).shoot([5.0, 2.85, 0.0]).health(1), 58.0);
    assert_eq!(ring.arena.data().physique().build.height_m, 3.0);
}

#[test]
fn an_idle_fighter_allocates_nothing() {
    let mut ring = Ring::new(EFFECTS);
    ring.apply(0, "double");
    let targets = ring.tap("Light").run(2.0).targets();
    assert_eq!(allocation_counter::measure(|| (0..600).for_each(|_| ring.tick_among(&targets))).count_total, 0);
}

/// Four fighters in reach of each other, with keys that go down and up at random.
fn brawl(ring: &mut Ring, random: &mut fastrand::Rng) {
    for who in 0..4 {
        if random.u8(..6) == 0 {
            let to_m = ring.characters[random.usize(..4)].position_m - ring.characters[who].position_m;
            ring.inputs[who].command = Command::walk(dvec2(to_m.x, to_m.z)).with_jump(random.u8(..40) == 0);
            ring.inputs[who].buttons = 1 << random.u8(..14);
        }
    }
    ring.tick();
}

fn four() -> Ring {
    Ring::at(EFFECTS, &[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]])
}

#[test]
fn health_stays_in_range_and_a_life_has_one_death() {
    for mut random in (0..8).map(fastrand::Rng::with_seed) {
        let (mut ring, mut lives_lost) = (four(), 0);
        for _ in 0..3000 {
            let who = random.usize(..4);
            match random.u8(..60) {
                0 => ring.apply(who, random.choice(["mend", "wither", "vigour", "bleeding"]).unwrap()),
                1 => (0..3).for_each(|_| ring.arena.strike(Blow::new(ring.ids[who], 60.0 * random.f64()))),
                2 if ring.has(who, "State.Dead") && !ring.is_running(who, "death") => {
                    ring.arena.respawn(ring.ids[who]);
                    lives_lost += 1;
                }
                _ => brawl(&mut ring, &mut random),
            }
            for who in 0..4 {
                assert!(
                    ring.value(who, "MaxHealth") >= 1.0
                        && (0.0..=ring.value(who, "MaxHealth")).contains(&ring.health(who))
                );
                assert_eq!(ring.health(who) == 0.0, ring.has(who, "State.Dead"));
            }
        }
        (0..4).for_each(|who| ring.arena.strike(Blow::new(ring.ids[who], 0.0)));
        ring.inputs.fill(Default::default());
        ring.run(5.0);
        lives_lost += (0..4).filter(|&it| ring.has(it, "State.Dead")).count();
        assert!(lives_lost > 5 && deaths(&ring) == lives_lost && ring.raised("Event.Death") == lives_lost);
    }
}

#[test]
fn removing_effects_in_any_order_restores_what_they_changed() {
    for mut random in (0..100).map(fastrand::Rng::with_seed) {
        let mut ring = Ring::new(EFFECTS);
        strike(&mut ring, 90.0 * random.f64());
        let before = ring.run(TICK_S).fighter(1).clone();
        let mut effects = ["add", "double", "fix", "stack", "separate", "wither", "vigour", "plate", "shielded"];
        (0..12).for_each(|_| ring.apply(1, random.choice(effects).unwrap()));
        random.shuffle(&mut effects);
        effects.into_iter().for_each(|it| _ = ring.arena.remove_effect(ring.ids[1], ring.find(it)));
        let values = |it: &Fighter| Vec::from_iter(ring.arena.data().all().map(|id| (it.base(id), it.attribute(id))));
        assert_eq!((values(ring.fighter(1)), ring.fighter(1).tags()), (values(&before), before.tags()));
    }
}

#[test]
fn restoring_and_replaying_gives_the_same_state_and_no_second_cue() {
    for mut random in (0..20).map(fastrand::Rng::with_seed) {
        let mut ring = four();
        (0..random.u8(..)).for_each(|_| brawl(&mut ring, &mut random));
        let state = |ring: &Ring| {
            ([0, 1, 2, 3].map(|it| ring.fighter(it).clone()), ring.characters.clone(), ring.inputs.clone())
        };
        let (saved, earlier, mut again) = (state(&ring), cues(&ring), random.clone());
        (0..200).for_each(|_| brawl(&mut ring, &mut random));
        let (first, shown) = (state(&ring), cues(&ring));

        saved.0.iter().for_each(|it| ring.arena.restore(it).unwrap());
        (ring.characters, ring.inputs) = (saved.1, saved.2);
        (0..200).for_each(|_| brawl(&mut ring, &mut again));
        assert!(state(&ring) == first && cues(&ring) == shown && shown > earlier);
    }
}

#[test]
fn a_wrong_name_is_an_error_with_its_file_line_and_remedy() {
    assert_refused(
        "[effect.a]\nduration = 1\ngrants = [\n\"State.Ded\", #!\n]",
        &["unknown tag `State.Ded`", "declare it", "`State.Dead`"],
    );
    assert_refused(
        "[ability.a]\ntasks = [\n{ do = \"lock\" },\n{ do = \"clip\", clip = \"slosh\" }, #!\n]",
        &["unknown clip", "[clip.NAME]", "`slash`"],
    );
    assert_refused("[ability.a]\napplies = [\"bleed\"] #!", &["unknown effect", "`bleeding`"]);
    assert_refused("[ability.a]\ncost = { Amo = 1 } #!", &["unknown attribute", "`Ammo`"]);
    assert_refused("[ability.a]\ntasks = [{ do = \"swep\" }] #!", &["unknown task", "`sweep`"]);
    assert_refused("[ability.a]\n\ncooldwn = 1 #!", &["unknown key", "`cooldown`"]);
    assert_refused("[clip.a]\nsecond = 1 #!", &["unknown key", "`seconds`"]);
    assert_refused("[efect.a] #!", &["unknown key", "`effect`"]);
    assert_refused("[ability.a]\npolicy = \"server\" #!", &["unknown value", "server-only"]);
    assert_refused("[reactions]\n\"Event.Ouch\" = \"flinch\" #!", &["unknown tag"]);
}

#[test]
fn a_wrong_value_is_an_error_with_its_file_line_and_remedy() {
    assert_refused("[cannon]\nreload = nan #!", &["reload is NaN", "give a number"]);
    assert_refused("[fighter]\nheight = 0.5 #!", &["at least its step height"]);
    assert_refused("tags = [\"A..B\"] #!", &["words joined by dots"]);
    assert_refused("[ability.a]\ntasks = [{ do = \"effect\", effect = \"heal\" }] #!", &["Data.Heal", "set that"]);
    assert_refused("[ability.a]\npolicy = \"server-only\"\ninput = \"Input.Fire\" #!", &["no input can start"]);
    assert_refused("[effect.a]\nperiod = 1 #!", &["needs a `duration`"]);
    assert_refused("[effect.a #!", &[]);
    let newer = Loader::default().parse([(Path::new("a.toml"), "version = 2\n[spells]")]);
    assert!(newer.unwrap_err().to_string().contains("upgrade deepswell"));
    let twice = Loader::default().parse(["a.toml", "b.toml"].map(|it| (Path::new(it), "version = 1\neffect.x = {}")));
    assert!(twice.unwrap_err().to_string().starts_with("b.toml: line 2: the effect `x` is in a.toml too"));
}

#[test]
fn effects_that_trigger_each_other_without_end_are_refused() {
    assert_refused(
        "[effect.a] #!\napplies = [\"b\"]\n[effect.b]\napplies = [\"a\"]",
        &["`a` → `b` → `a`", "remove one link"],
    );
    let thorns = "[effect.thorn] #!\nmodifiers = [{ attribute = \"IncomingDamage\", add = 1 }]\n[ability.a]\nevent = \"Event.Damaged\"\napplies = [\"thorn\"]";
    assert_refused(thorns, &["without end", "cooldown"]);
    let mut ring = Ring::new(&format!("{thorns}\ncooldown = 1.0"));
    strike(&mut ring, 1.0);
    assert_eq!(ring.run(5.0).health(1), 98.0);

    let doubling = (0..40)
        .map(|it| format!("effect.e{it:02}.applies = [\"e{0:02}\", \"e{0:02}\"] #!\n", it + 1))
        .collect::<String>();
    assert_refused(&format!("{doubling}effect.e40 = {{}}"), &["shorten it"]);
    // One that cancels itself, and begins whenever its own tag is gained, is past what the loader can see.
    let mut ring =
        Ring::new("tags = [\"Spin\"]\nability.a = { event = \"Spin\", owns = [\"Spin\"], cancels = [\"Spin\"] }");
    ring.arena.raise(ring.ids[0], ring.find("Spin"), None);
    assert_eq!(ring.run(1.0).raised("Spin"), 64);
}

#[test]
fn version_1_opens_whole_however_it_was_saved_and_no_damage_to_it_panics() {
    let stored = include_str!("files/combat-v1.toml");
    let load = |text: &str| Loader::default().parse([(Path::new("v1.toml"), text)]);
    let data = load(stored).unwrap();
    assert_eq!(
        (
            data.cannon().reload_s,
            data.match_settings().rounds,
            data.physique().eye_m,
            data.model(data.physique().weapon)
        ),
        (3.0, 5, 1.6, "axe")
    );
    assert!(data.fingerprint() != CombatData::built_in().fingerprint());
    assert_eq!(load(&format!("\u{feff}{}", stored.replace('\n', "\r\n"))).unwrap().fingerprint(), data.fingerprint());

    let (words, mut random, mut sound) =
        (Vec::from_iter(stored.split_inclusive([' ', '\n'])), fastrand::Rng::with_seed(1), 0);
    for _ in 0..400 {
        let mut damaged = words.clone();
        let numbers = Vec::from_iter(
            (0..words.len()).filter(|&it| words[it].starts_with(|it: char| it.is_ascii_digit() || it == '"')),
        );
        let other = if random.bool() {
            words[random.choice(&numbers).copied().unwrap()]
        } else {
            random.choice(["0\n", "-1\n", "1e308\n", "inf\n", "0,", "[]\n", "86400\n"]).unwrap()
        };
        damaged[random.choice(&numbers).copied().unwrap()] = other;
        if let Ok(data) = load(&damaged.concat()) {
            let mut ring = Ring::of(data, Machine::Standalone, &[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]]);
            (0..100).for_each(|_| brawl(&mut ring, &mut random));
            assert!(ring.health(0).is_finite());
            sound += 1;
        }
    }
    assert!((10..390).contains(&sound), "{sound}");
}

#[test]
#[cfg(feature = "game")]
fn times_in_files_are_kept_at_another_tick_rate_which_a_game_refuses() {
    let data = parse(&Loader::default().with_rate(20.0), "[effect.daze]\nduration = 1.5").unwrap();
    let mut ring = Ring::of(data.clone(), Machine::Standalone, &[[0.0, 0.0]]);
    ring.apply(0, "daze");
    assert_eq!(ring.fighter(0).effects()[0].ticks_left, Some(30));

    let (scene, settings) = (deepswell::Scene::default(), deepswell::game::GameSettings::default().with_data(data));
    let error = deepswell::game::Game::new(&scene, &scene.site().unwrap(), &settings).unwrap_err().to_string();
    assert!(error.contains("60"), "{error}");
}

#[test]
fn nobody_lives_on_with_no_health() {
    let lent = "[effect.rum]\nduration = 10 #!\nmodifiers = [{ attribute = \"Health\", add = 20 }]";
    assert_refused(lent, &["change MaxHealth"]);
    let mut ring = Ring::new("tags = [\"Input.Pact\"]\n[ability.pact]\ninput = \"Input.Pact\"\ncost = { Health = 50 }");
    assert!(!ring.tap("Pact").run(0.1).has(0, "State.Dead") && ring.tap("Pact").has(0, "State.Dead"));
}

#[test]
#[cfg(feature = "net")]
fn a_saved_fighter_is_restored_with_its_tags_and_a_blast_with_no_radius_strikes_nobody() {
    let mut ring = Ring::new("");
    ring.arena.blast(DVec3::ZERO, -1.0, &ring.targets(), |id| Blow::new(id, 10.0));
    assert_eq!(ring.run(TICK_S).health(0), 100.0);
    ring.arena.strike(Blow::new(ring.ids[0], 1e3));
    let saved = serde_json::to_string(ring.run(0.1).fighter(0)).unwrap();
    let mut later = Ring::new("");
    later.arena.restore(&serde_json::from_str(&saved).unwrap()).unwrap();
    assert!(later.has(0, "State.Dead") && later.fighter(0) == ring.fighter(0));
}
