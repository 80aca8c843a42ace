//! The rules of tags, effects, damage, abilities and hit reactions.
//!
//! `combos.rs` tests combo graphs, `combat_files.rs` tests the loader, and `matches.rs` tests cannons and whole games.

use deepswell::combat::{
    Act, AttributeId, Blow, Condition, Damage, DamageStage, EffectId, Fields, Fighter, Input, Loader, Machine, Notice,
    Progress, Side, Tag, Task,
};
use deepswell::glam::{DQuat, DVec2, DVec3, dvec3};
use deepswell::{BodyState, Character, Command, ErrorKind, Motion};

use crate::common::assert_close;
use crate::common::ring::{FOUR_IN_A_SQUARE_M, Fight, TICK_S, assert_refused, parse};

/// An effect of each kind, most of them on an attribute that nothing else uses.
const EFFECTS: &str = r#"
tags = ["State.Blessed", "Cue.Bless", "Data.Power", "Event.Blessed"]
attribute.Might = { base = 10.0 }
[effect]
train = { modifiers = [{ attribute = "Might", add = 1.0 }] }
add = { duration = 1, modifiers = [{ attribute = "Might", add = 5.0 }], grants = ["State.Blessed"], cue = "Cue.Bless" }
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

fn count_kills(fight: &Fight) -> usize {
    fight.count_notices(|notice| matches!(notice, Notice::Killed { .. }))
}

fn count_cues(fight: &Fight) -> usize {
    fight.count_notices(|notice| matches!(notice, Notice::Cue { .. }))
}

fn all_healths(fight: &Fight) -> Vec<f64> {
    (0..fight.ids.len()).map(|who| fight.health(who)).collect()
}

#[test]
fn a_tag_is_within_itself_and_its_ancestors_only() {
    let fight = Fight::duel(r#"tags = ["A.B.C", "A.BC", "A-B", "AB"]"#);
    let is_within = |tag: &str, parent: &str| fight.find::<Tag>(tag).is_within(fight.find(parent));
    for (tag, parent) in [("A.B.C", "A.B.C"), ("A.B.C", "A.B"), ("A.B.C", "A"), ("A.BC", "A")] {
        assert!(is_within(tag, parent), "{tag} is within {parent}");
    }
    for (tag, other) in [("A.B", "A.B.C"), ("A.BC", "A.B"), ("AB", "A"), ("A-B", "A")] {
        assert!(!is_within(tag, other), "{tag} is not within {other}");
    }
    let tag: Tag = fight.find("A.B.C");
    assert_ne!(tag, fight.find("A.B"));
    assert_eq!(fight.arena.data().name(tag), "A.B.C");
}

#[test]
fn a_tag_is_counted_once_for_each_effect_that_grants_it() {
    let mut fight = Fight::duel(EFFECTS);
    fight.apply(0, "add");
    fight.apply(0, "double");
    let count = |fight: &Fight, name| fight.fighter(0).tags().count(fight.find(name));
    assert_eq!(count(&fight, "State.Blessed"), 2);
    assert_eq!(count(&fight, "State"), 0, "a count is of the exact tag");
    assert!(fight.has_tag(0, "State"));
    assert_eq!(count(fight.run(1.0), "State.Blessed"), 1);
}

#[test]
fn instant_effects_change_the_base_and_lasting_ones_the_current_value() {
    let mut fight = Fight::duel(EFFECTS);
    for (effect, current) in [("train", 11.0), ("double", 22.0), ("add", 32.0), ("fix", 3.0)] {
        fight.apply(0, effect);
        assert_eq!(fight.fighter(0).base(fight.find("Might")), 11.0, "{effect}");
        assert_eq!(fight.attribute(0, "Might"), current, "{effect}");
    }
    assert!(fight.arena.remove_effect(fight.ids[0], fight.find("fix")));
    assert_eq!(fight.run(1.0 - TICK_S).attribute(0, "Might"), 32.0);
    assert_eq!(fight.tick().attribute(0, "Might"), 22.0, "a timed effect ends on its tick");
    assert_eq!(fight.run(60.0).attribute(0, "Might"), 22.0, "an infinite effect never ends");
    assert_eq!(count_cues(&fight), 1);
}

#[test]
fn a_periodic_effect_executes_once_a_period_and_knows_its_source() {
    let mut fight = Fight::duel(EFFECTS);
    let applier = Some(fight.ids[1]);
    fight.arena.apply(fight.ids[0], fight.find("grow"), applier, &[]).unwrap();
    assert_eq!(fight.run(0.4).attribute(0, "Might"), 10.0);
    assert_eq!(fight.run(0.1).attribute(0, "Might"), 11.0);
    assert_eq!(fight.run(9.0).attribute(0, "Might"), 14.0);
    assert_eq!(
        fight.count_notices(|notice| matches!(notice, Notice::Executed { source, .. } if *source == applier)),
        4
    );
}

#[test]
fn each_stacking_rule_does_what_it_says() {
    // Each effect lasts a second. It is applied once, and then four more times after 0.6 s.
    let cases = [("add", 15.0, 15.0), ("stack", 13.0, 13.0), ("separate", 15.0, 14.0), ("ignore", 11.0, 10.0)];
    for (effect, at_once, after_the_first_second) in cases {
        let mut fight = Fight::duel(EFFECTS);
        fight.apply(0, effect);
        fight.run(0.6);
        for _ in 0..4 {
            fight.apply(0, effect);
        }
        assert_eq!(fight.attribute(0, "Might"), at_once, "{effect}");
        assert_eq!(fight.run(0.6).attribute(0, "Might"), after_the_first_second, "{effect}");
    }
}

#[test]
fn a_set_by_caller_magnitude_must_be_given() {
    let mut fight = Fight::duel(EFFECTS);
    let (id, power, chain) = (fight.ids[0], fight.find("Data.Power"), fight.find("chain"));
    let missing = fight.arena.apply(id, chain, None, &[]).unwrap_err();
    assert!(missing.to_string().contains("Data.Power"));
    let not_a_number = fight.arena.apply(id, chain, None, &[(power, f64::NAN)]).unwrap_err();
    assert_eq!(not_a_number.kind(), ErrorKind::OutOfRange);
    assert_eq!(fight.attribute(0, "Might"), 10.0, "a refused effect changes nothing");

    fight.arena.apply(id, chain, None, &[(power, 2.5)]).unwrap();
    assert_eq!(fight.attribute(0, "Might"), 112.5);
}

#[test]
fn clamping_comes_before_every_change_and_notices_have_only_clamped_values() {
    let mut fight = Fight::duel(EFFECTS);
    fight.apply(1, "mend");
    fight.strike_opponent(30.0);
    assert_eq!(fight.tick().health(1), 70.0, "the healing beyond 100 was not kept");
    fight.apply(1, "wither");
    assert_eq!([fight.attribute(1, "MaxHealth"), fight.health(1)], [1.0, 1.0]);
    fight.run(1.0);

    let health: AttributeId = fight.find("Health");
    let changes = fight.notices.iter().filter_map(|notice| match *notice {
        Notice::Changed { attribute, from, to, .. } if attribute == health => Some([from, to]),
        _ => None,
    });
    assert_eq!(changes.collect::<Vec<_>>(), [[100.0, 70.0], [70.0, 1.0], [1.0, 70.0]]);
    assert_eq!(fight.count_events("Event.Damaged"), 1, "clamping is not damage");
    assert_eq!(count_kills(&fight), 0);
}

#[test]
fn other_players_see_granted_tags_but_not_owned_ones() {
    let mut fight = Fight::duel("");
    fight.press(0, "Shield").run(0.1);
    assert!(fight.has_tag(0, "State.Shielded") && fight.has_tag(0, "Ability.Action"));
    let public_tags = fight.seen(0).tags;
    assert!(public_tags.has(fight.find("State.Shielded")));
    assert!(!public_tags.has(fight.find("Ability")));
}

#[test]
fn damage_passes_zone_shield_and_armour_and_keeps_its_fractions() {
    let mut fight = Fight::at(EFFECTS, &[[0.0, 0.0], [5.0, 0.0]]);
    fight.press(1, "Shield").run(0.1).shoot([5.0, 1.6, 0.0]);
    assert_eq!(fight.health(1), 100.0 - 26.25, "35 to the head, through a shield");
    fight.apply(1, "plate");
    fight.release(1, "Shield").run(0.1).shoot([5.0, 1.1, 0.0]);
    assert_eq!(fight.health(1), 100.0 - 2.0 * 26.25, "35 to the body, through armour");
    assert_eq!(fight.attribute(1, "IncomingDamage"), 0.0);
    assert_eq!(fight.count_events("Event.Damaged"), 2);
}

#[test]
fn a_blast_and_a_fall_go_through_the_same_pipeline() {
    let mut fight = Fight::at(EFFECTS, &[[0.0, 0.0], [1.0, 0.0], [9.0, 0.0]]);
    fight.apply(1, "plate");
    fight.arena.blast(dvec3(-1.0, 0.875, 0.0), 4.0, &fight.targets(), |victim| Blow::new(victim, 40.0));
    assert_eq!(all_healths(fight.tick()), [70.0, 85.0, 100.0]);

    const DROP_M: f64 = 6.0;
    fight.apply(2, "plate");
    fight.characters[2].position_m.y = DROP_M;
    fight.characters[2].launch(DVec3::ZERO);
    let landing_m_s = (2.0 * 1.5 * 9.81 * DROP_M).sqrt();
    // The built-in damage is 12 for each m/s over 10, and the armour stops a quarter of it.
    let expected_damage = 0.75 * 12.0 * (landing_m_s - 10.0);
    assert_close(100.0 - fight.run(2.0).health(2), expected_damage, 0.06, "a fall of 6 m");
}

#[test]
fn invalid_damage_and_friendly_fire_do_no_harm() {
    let mut fight = Fight::duel("");
    fight.strike_opponent(f64::NAN);
    fight.strike_opponent(-50.0);
    fight.tick();
    for &id in &fight.ids {
        fight.arena.set_team(id, Some(3));
    }
    fight.strike_opponent(50.0);
    assert_eq!(fight.run(0.1).health(1), 100.0);
    assert_eq!(fight.count_events("Event.Damaged"), 0);
}

#[test]
fn a_blast_with_no_radius_hits_nobody() {
    let mut fight = Fight::duel("");
    fight.arena.blast(DVec3::ZERO, -1.0, &fight.targets(), |victim| Blow::new(victim, 10.0));
    assert_eq!(fight.tick().health(0), 100.0);
}

#[test]
fn death_comes_once_hides_the_weapon_credits_the_killer_and_releases_control() {
    let mut fight = Fight::at("", &[[0.0, 0.0], [1.0, 0.0], [5.0, 5.0]]);
    fight.press(1, "Shield").run(0.1);
    fight.strike_opponent(10.0);
    fight.strike_opponent(500.0);
    fight.arena.strike(Blow::new(fight.ids[1], 500.0).by(fight.ids[2]));
    let seen = fight.tick().seen(1);
    assert!(seen.is_dead && seen.weapon.is_none());
    assert!(fight.has_tag(1, "State.Dead") && !fight.has_tag(1, "State.Shielded"));

    fight.strike_opponent(500.0);
    fight.inputs[1].command = Command::walk(DVec2::X).with_jump(true);
    fight.press(1, "Swing").run(1.0);
    assert_eq!(fight.health(1), 0.0);
    assert_eq!(fight.count_events("Event.Death"), 1);
    assert_eq!(count_kills(&fight), 1);
    let first_to_kill = Some(fight.ids[0]);
    assert_eq!(
        fight.count_notices(|notice| matches!(notice, Notice::Killed { killer, .. } if *killer == first_to_kill)),
        1
    );
    assert_eq!(fight.characters[1].position_m, DVec3::X);
    assert_eq!(fight.fighter(1).running().len(), 0);
}

#[test]
fn nobody_lives_on_with_no_health() {
    let temporary_health = "[effect.rum]\nduration = 10 #!\nmodifiers = [{ attribute = \"Health\", add = 20 }]";
    assert_refused(temporary_health, &["change MaxHealth"]);

    let costs_health = "tags = [\"Input.Pact\"]\n[ability.pact]\ninput = \"Input.Pact\"\ncost = { Health = 50 }";
    let mut fight = Fight::duel(costs_health);
    assert!(!fight.tap("Pact").run(0.1).has_tag(0, "State.Dead"));
    assert!(fight.tap("Pact").has_tag(0, "State.Dead"));
}

#[test]
fn a_respawn_resets_attributes_and_keeps_abilities_and_the_weapon() {
    let mut fight = Fight::duel("");
    fight.tap("Swap").run(0.5).shoot([0.0, 9.0, 0.0]);
    fight.hurt(0, 500.0);
    fight.run(0.1);
    fight.arena.respawn(fight.ids[0]);
    assert!(!fight.has_tag(0, "State.Dead"));
    assert_eq!([fight.health(0), fight.attribute(0, "Ammo")], [100.0, 4.0]);
    assert!(fight.tap("Swing").is_running(0, "swing"));
    assert_eq!(fight.fighter(0).weapon(), fight.find("axe"));
}

#[test]
fn a_swing_hits_each_target_once_and_never_its_owner() {
    // The sphere's front reaches 0.3 + 0.5 + 0.5 m, and a capsule's radius is 0.3 m.
    let mut fight = Fight::at("", &[[0.0, 0.0], [1.59, 0.0], [0.8, 0.7], [0.8, -0.81], [-0.7, 0.0], [1.61, 0.0]]);
    fight.tap("Swing").run(1.0);
    assert_eq!(all_healths(&fight), [100.0, 90.0, 90.0, 100.0, 100.0, 100.0]);
    assert_eq!(fight.count_notices(|notice| matches!(notice, Notice::Swept { radius_m: 0.5, .. })), 9);
}

#[test]
fn a_swing_is_judged_in_the_frame_of_the_deck() {
    let mut fight = Fight::at("", &[[0.0, 0.0], [1.59, 0.0]]);
    let stale_targets = fight.targets();
    fight.ship =
        BodyState::default().with_rotation(DQuat::from_rotation_z(0.6)).with_velocities(DVec3::X * 40.0, DVec3::ZERO);
    fight.run(0.5).press(0, "Swing");
    for _ in 0..40 {
        fight.tick_with_targets(&stale_targets);
    }
    assert_eq!(fight.health(1), 90.0);
}

#[test]
fn a_wall_stops_a_swing() {
    let mut fight = Fight::at("", &[[-6.4, 0.0], [-5.6, 0.0]]);
    assert_eq!(fight.tap("Swing").run(1.0).health(1), 100.0);
}

#[test]
fn a_swing_cannot_start_while_falling_and_locks_movement() {
    let mut fight = Fight::at("", &[[0.0, 0.0]]);
    fight.inputs[0].command = Command::default().with_jump(true);
    assert!(!fight.run(0.1).tap("Swing").is_running(0, "swing"));
    fight.run(1.0);
    fight.inputs[0].command = Command::walk(DVec2::X);
    assert_eq!(fight.tap("Swing").run(0.45).characters[0].position_m, DVec3::ZERO);
    assert!(fight.run(0.5).characters[0].position_m.x > 0.5);
}

#[test]
fn a_fighter_reports_its_clip_and_phase() {
    let mut fight = Fight::duel("");
    let seen = fight.press(0, "Swing").run(0.25).seen(0);
    assert_eq!(seen.clip, Some((fight.find("punch"), 0.5)));
    assert_eq!(fight.run(0.3).clip(0), None);
}

#[test]
fn a_pistol_has_zones_ammunition_a_cooldown_and_a_reload() {
    // Fighter 2 stands behind fighter 1, and fighter 3 behind the wall.
    let places_m = [[0.0, 0.0], [8.0, 0.0], [9.0, 0.0], [-8.0, 0.0]];
    let mut fight = Fight::at("attribute.Health = { base = 1000.0 }", &places_m);
    let shots = [
        ("the head", [8.0, 1.6, 0.0], 52.5),
        ("the body", [8.0, 1.1, 0.0], 35.0),
        ("the legs", [8.0, 0.4, 0.0], 26.25),
        ("the wall", [-8.0, 1.1, 0.0], 0.0),
        ("the body, with no ammunition", [8.0, 1.1, 0.0], 0.0),
    ];
    for (aimed_at, point_m, damage) in shots {
        let health_before = fight.health(1);
        assert_eq!(health_before - fight.shoot(point_m).health(1), damage, "{aimed_at}");
    }
    assert_eq!([fight.health(2), fight.health(3)], [1000.0, 1000.0]);
    assert_eq!(fight.attribute(0, "Ammo"), 0.0);

    assert!(fight.tap("Reload").run(1.7).has_tag(0, "State.Reloading"));
    assert_eq!(fight.attribute(0, "Ammo"), 0.0);
    assert!(!fight.run(0.2).has_tag(0, "State.Reloading"));
    assert_eq!(fight.attribute(0, "Ammo"), 4.0);
    assert!(!fight.tap("Reload").has_tag(0, "State.Reloading"), "the pistol is full");

    for _ in 0..36 {
        fight.tap("Fire");
    }
    assert_eq!(fight.attribute(0, "Ammo"), 2.0, "two shots in 1.2 s, however fast the trigger is pulled");
}

#[test]
fn a_heal_is_channelled_and_damage_interrupts_it() {
    let is_healing = |fight: &Fight| fight.has_tag(1, "State.Casting");
    let mut fight = Fight::duel("");
    fight.strike_opponent(60.0);
    assert!(is_healing(fight.run(0.1).press(1, "Heal").run(1.9)));
    assert_eq!(fight.health(1), 40.0);
    assert!(!is_healing(fight.run(0.2)));
    assert_eq!(fight.health(1), 80.0);
    assert!(!is_healing(fight.release(1, "Heal").run(0.1).press(1, "Heal").run(0.1)), "the heal is cooling down");

    assert!(is_healing(fight.release(1, "Heal").run(2.0).press(1, "Heal").run(1.0)));
    fight.strike_opponent(1.0);
    assert!(!is_healing(fight.tick()));
    assert_eq!(fight.run(3.0).health(1), 79.0);
}

#[test]
fn required_blocking_and_cancelling_tags_govern_an_ability() {
    let mut fight = Fight::duel(&format!(
        r#"{EFFECTS}
        [ability.smite]
        event = "Event.Blessed"
        requires = ["State.Blessed"]
        blocked_by = ["State.Bleeding"]
        cancels = ["Ability.Action"]
        cost = {{ Might = 15.0 }}
        seconds = 0.1"#
    ));
    let try_smite = |fight: &mut Fight| {
        fight.run(0.2).raise(0, "Event.Blessed");
        fight.is_running(0, "smite")
    };
    for _ in 0..20 {
        fight.apply(0, "train");
    }
    fight.press(0, "Shield");
    assert!(!try_smite(&mut fight), "the required tag is missing");

    fight.apply(0, "double");
    fight.apply(0, "bleeding");
    assert!(!try_smite(&mut fight), "bleeding blocks it");
    assert!(fight.is_running(0, "shield"));

    fight.run(3.0);
    assert!(try_smite(&mut fight));
    assert!(!fight.is_running(0, "shield"), "it cancels the shield");
    assert!(try_smite(&mut fight));
    assert!(!try_smite(&mut fight), "its cost can be paid only twice");
}

#[test]
fn each_net_execution_policy_starts_only_where_it_may() {
    const POLICIES: [&str; 4] = ["local-predicted", "local-only", "server-initiated", "server-only"];
    // Each policy has an ability that is named after it. The Swap button tries to cancel them all.
    let mut text = "tags = [\"Go\"]\nability.stop = { input = \"Input.Swap\", cancels = [\"Ability\"] }\n".to_owned();
    for policy in POLICIES {
        text += &format!("[ability.{policy}]\npolicy = \"{policy}\"\n");
        text += "event = \"Go\"\nseconds = 9.0\nowns = [\"Ability.Reaction\"]\n";
    }
    let data = parse(&Loader::default(), &text).unwrap();
    let running = |fight: &Fight| Vec::from_iter(POLICIES.into_iter().filter(|policy| fight.is_running(0, policy)));
    let [mut standalone, server, mut client] = [Machine::Standalone, Machine::Server, Machine::Client].map(|machine| {
        let mut fight = Fight::with_data(data.clone(), machine, &[[0.0, 0.0], [1.0, 0.0]]);
        fight.raise(0, "Go");
        fight
    });
    assert_eq!(running(&standalone), POLICIES);
    assert_eq!(running(&server), ["local-predicted", "server-initiated", "server-only"]);
    assert_eq!(running(&client), ["local-predicted", "local-only"]);
    assert_eq!(running(standalone.tap("Swap")), ["server-only"], "no input cancels a server-only ability");

    client.arena.restore(server.fighter(0)).unwrap();
    assert_eq!(running(client.tick()), ["local-predicted", "server-initiated"]);
    assert_eq!(client.tap("Swing").run(1.0).health(1), 100.0, "only a server confirms a hit");
    assert_eq!(client.count_notices(|notice| matches!(notice, Notice::Struck(_))), 1);
}

#[test]
fn the_side_of_a_hit_changes_just_past_45_degrees() {
    const FACING_DEG: f64 = 70.0;
    let cases = [
        (0.0, Side::Front),
        (45.0, Side::Front),
        (45.1, Side::Right),
        (134.9, Side::Right),
        (135.0, Side::Back),
        (-135.0, Side::Back),
        (-134.9, Side::Left),
        (-45.1, Side::Left),
    ];
    for (relative_deg, side) in cases {
        let toward = DVec2::from_angle((relative_deg + FACING_DEG).to_radians()) * 3.0;
        assert_eq!(Side::of(toward, FACING_DEG.to_radians()), side, "{relative_deg}°");
    }
    assert_eq!(Side::of(DVec2::ZERO, 1.0), Side::Front);
    assert_eq!(Side::of(DVec2::NAN, 1.0), Side::Front);
}

#[test]
fn the_side_of_a_hit_is_judged_in_the_plane_of_the_deck() {
    let mut fight = Fight::duel("");
    fight.ship = BodyState::default().with_rotation(DQuat::from_rotation_y(1.0) * DQuat::from_rotation_x(0.7));
    fight.run(0.1);
    for (from_m, side) in
        [(dvec3(0.0, 9.0, 0.1), Side::Right), (dvec3(0.0, 9.0, -0.1), Side::Left), (DVec3::Y, Side::Front)]
    {
        let hit = Blow::new(fight.ids[0], 1.0).coming_from(fight.ship.to_world(from_m), &fight.characters[0]);
        assert_eq!(hit.side, side, "from {from_m}");
    }
}

#[test]
fn a_reaction_clip_is_found_by_its_full_tag_then_its_parent_then_the_default() {
    let cases = [
        ("Heavy", DVec3::NEG_Z, "Left", "stagger-left"),
        ("Heavy", DVec3::X, "Front", "stagger"),
        ("Light", DVec3::X, "Front", "flinch"),
        ("Knockdown", DVec3::Z, "Right", "knockdown"),
    ];
    for (weight, toward_attacker, side, clip) in cases {
        let mut fight = Fight::duel("");
        let reaction = format!("Event.Combat.HitReact.{weight}");
        let hit = Blow::new(fight.ids[0], 1.0).with_reaction(fight.find(&reaction));
        fight.arena.strike(hit.coming_from(5.0 * toward_attacker, &fight.characters[0]));
        assert_eq!(fight.run(0.2).clip(0), Some(clip));
        assert_eq!(fight.count_events(&format!("{reaction}.{side}")), 1);
        assert_eq!(fight.run(2.0).clip(0), None);
    }
}

#[test]
fn a_knockdown_launches_its_victim_overboard_if_the_rail_is_near() {
    let mut fight = Fight::at("", &[[0.0, 0.0], [3.0, 8.8]]);
    for (&id, character) in fight.ids.iter().zip(&fight.characters) {
        let hit = Blow::new(id, 1.0).with_reaction(fight.find("Event.Combat.HitReact.Knockdown"));
        fight.arena.strike(hit.coming_from(character.position_m - DVec3::Z, character));
    }
    let midships = fight.run(0.8).characters[0];
    assert!(midships.motion == Motion::Walking && midships.position_m.distance(DVec3::Z * 2.9) < 0.3, "{midships:?}");
    let by_the_rail = fight.run(0.8).characters[1];
    assert!(by_the_rail.base().is_none() && by_the_rail.position_m.y < -1.0, "{by_the_rail:?}");
}

#[test]
fn a_programmer_adds_a_task_a_condition_and_a_damage_stage() {
    /// Damages fighter 1 on every tick, and passes the same amount to an effect on its owner.
    struct Drain {
        effect: EffectId,
        magnitude: Tag,
        rate: f64,
    }
    impl Task for Drain {
        fn run(&self, act: &mut Act) {
            act.strike(Blow::new(act.turn.targets[1].id, self.rate));
            act.apply(self.effect, &[(self.magnitude, self.rate)]).unwrap();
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
        .with_task("drain", |fields| {
            Ok(Drain {
                effect: fields.needed("effect", Fields::named)?,
                magnitude: fields.needed("as", Fields::named)?,
                rate: fields.number("rate", 0.0..=99.0)?.unwrap_or(1.0),
            })
        })
        .with_condition("odd", |fields| fields.needed("attribute", Fields::named).map(IsOdd))
        .with_stage("cap", |fields| fields.needed("max", Fields::value).map(Cap));
    let text = format!(
        r#"{EFFECTS}
        [damage]
        stages = [{{ do = "cap", max = 4 }}]
        [ability.drain]
        input = "Input.Patch"
        seconds = 0.05
        conditions = [{{ is = "odd", attribute = "Might" }}]
        tasks = [{{ do = "drain", effect = "given", as = "Data.Power", rate = 7 }}]"#
    );
    let mut fight = Fight::with_data(parse(&loader, &text).unwrap(), Machine::Standalone, &[[0.0, 0.0], [5.0, 0.0]]);
    assert_eq!(fight.tap("Patch").run(0.5).health(1), 100.0, "Might is even");
    fight.apply(0, "train");
    assert_eq!(fight.tap("Patch").run(0.5).health(1), 100.0 - 3.0 * 4.0, "three ticks, each capped");
    assert_eq!(fight.attribute(0, "Might"), 11.0 + 3.0 * 7.0);
    assert!(parse(&Loader::default(), &text).unwrap_err().to_string().contains("unknown condition `odd`"));
}

#[test]
fn reloaded_data_keeps_each_fighter_and_can_change_its_capsule_and_zones() {
    let mut fight = Fight::at(EFFECTS, &[[0.0, 0.0], [5.0, 0.0]]);
    fight.shoot([5.0, 1.1, 0.0]).apply(1, "double");

    // The new attribute sorts first, so it shifts the id of every other.
    let reloaded = format!(
        r#"attribute.Aim = {{}}
        fighter.height = 3.0
        fighter.zones = [{{ tag = "Zone.Head", from = [0, 2.8, 0], to = [0, 2.9, 0], radius = 0.2, scale = 0.2 }}]
        {}"#,
        EFFECTS.replace("10.0", "50.0")
    );
    fight.arena.set_data(parse(&Loader::default(), &reloaded).unwrap());
    assert_eq!([fight.health(1), fight.attribute(0, "Ammo")], [65.0, 3.0]);
    assert_eq!(fight.attribute(1, "Might"), 100.0, "the new initial value, still doubled");
    assert_eq!(fight.shoot([5.0, 1.1, 0.0]).shoot([5.0, 2.85, 0.0]).health(1), 58.0);
    assert_eq!(fight.arena.data().physique().build.height_m, 3.0);
}

#[test]
fn an_idle_fighter_allocates_nothing() {
    let mut fight = Fight::duel(EFFECTS);
    fight.apply(0, "double");
    let targets = fight.tap("Light").run(2.0).targets();
    let allocations = allocation_counter::measure(|| {
        for _ in 0..600 {
            fight.tick_with_targets(&targets);
        }
    });
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn health_stays_in_range_and_a_life_has_one_death() {
    for mut random in (0..8).map(fastrand::Rng::with_seed) {
        let mut fight = Fight::at(EFFECTS, &FOUR_IN_A_SQUARE_M);
        let mut lives_lost = 0;
        for _ in 0..3000 {
            let who = random.usize(..4);
            match random.u8(..60) {
                0 => fight.apply(who, random.choice(["mend", "wither", "vigour", "bleeding"]).unwrap()),
                1 => {
                    for _ in 0..3 {
                        fight.hurt(who, 60.0 * random.f64());
                    }
                }
                2 if fight.has_tag(who, "State.Dead") && !fight.is_running(who, "death") => {
                    fight.arena.respawn(fight.ids[who]);
                    lives_lost += 1;
                }
                _ => fight.tick_at_random(&mut random),
            }
            for who in 0..4 {
                let max_health = fight.attribute(who, "MaxHealth");
                assert!(max_health >= 1.0 && (0.0..=max_health).contains(&fight.health(who)));
                assert_eq!(fight.health(who) == 0.0, fight.has_tag(who, "State.Dead"));
            }
        }

        // One more hit must kill nobody twice. The wait lets all bleeding end and every death be credited.
        for who in 0..4 {
            fight.hurt(who, 0.0);
        }
        fight.inputs.fill(Input::default());
        fight.run(5.0);
        lives_lost += (0..4).filter(|&who| fight.has_tag(who, "State.Dead")).count();
        assert!(lives_lost > 5);
        assert_eq!(count_kills(&fight), lives_lost);
        assert_eq!(fight.count_events("Event.Death"), lives_lost);
    }
}

#[test]
fn removing_effects_in_any_order_restores_what_they_changed() {
    let data = parse(&Loader::default(), EFFECTS).unwrap();
    let values = |fighter: &Fighter| Vec::from_iter(data.all().map(|id| (fighter.base(id), fighter.attribute(id))));
    for mut random in (0..100).map(fastrand::Rng::with_seed) {
        let mut fight = Fight::with_data(data.clone(), Machine::Standalone, &[[0.0, 0.0], [1.0, 0.0]]);
        fight.strike_opponent(90.0 * random.f64());
        let before = fight.tick().fighter(1).clone();

        let mut effects = ["add", "double", "fix", "stack", "separate", "wither", "vigour", "plate", "shielded"];
        for _ in 0..12 {
            fight.apply(1, random.choice(effects).unwrap());
        }
        random.shuffle(&mut effects);
        for effect in effects {
            fight.arena.remove_effect(fight.ids[1], fight.find(effect));
        }
        assert_eq!(values(fight.fighter(1)), values(&before));
        assert_eq!(fight.fighter(1).tags(), before.tags());
    }
}

#[test]
fn restoring_and_replaying_gives_the_same_state_and_no_second_cue() {
    #[derive(PartialEq)]
    struct Snapshot {
        fighters: Vec<Fighter>,
        characters: Vec<Character>,
        inputs: Vec<Input>,
    }
    let snapshot = |fight: &Fight| Snapshot {
        fighters: (0..4).map(|who| fight.fighter(who).clone()).collect(),
        characters: fight.characters.clone(),
        inputs: fight.inputs.clone(),
    };
    let play = |fight: &mut Fight, mut random: fastrand::Rng| {
        for _ in 0..200 {
            fight.tick_at_random(&mut random);
        }
    };
    let data = parse(&Loader::default(), EFFECTS).unwrap();
    for mut random in (0..20).map(fastrand::Rng::with_seed) {
        let mut fight = Fight::with_data(data.clone(), Machine::Standalone, &FOUR_IN_A_SQUARE_M);
        for _ in 0..random.u8(..) {
            fight.tick_at_random(&mut random);
        }
        let start = snapshot(&fight);
        let cues_at_start = count_cues(&fight);
        play(&mut fight, random.clone());
        let end = snapshot(&fight);
        let cues_at_end = count_cues(&fight);
        assert!(cues_at_end > cues_at_start);

        for fighter in &start.fighters {
            fight.arena.restore(fighter).unwrap();
        }
        fight.characters = start.characters;
        fight.inputs = start.inputs;
        play(&mut fight, random);
        assert!(snapshot(&fight) == end);
        assert_eq!(count_cues(&fight), cues_at_end);
    }
}

#[test]
fn a_fighter_is_restored_only_into_an_arena_that_it_fits() {
    let saved = Fight::duel("").fighter(1).clone();
    let mut too_small = Fight::at("", &[[0.0, 0.0]]);
    assert_eq!(too_small.arena.restore(&saved).unwrap_err().kind(), ErrorKind::UnknownId);
    let mut other_rules = Fight::duel(EFFECTS);
    assert_eq!(other_rules.arena.restore(&saved).unwrap_err().kind(), ErrorKind::Mismatch);
}

#[test]
#[cfg(feature = "net")]
fn a_serialised_fighter_is_restored_with_its_tags() {
    let mut fight = Fight::duel("");
    fight.hurt(0, 1e3);
    let saved = serde_json::to_string(fight.run(0.1).fighter(0)).unwrap();
    let mut later = Fight::duel("");
    later.arena.restore(&serde_json::from_str(&saved).unwrap()).unwrap();
    assert!(later.has_tag(0, "State.Dead"));
    assert_eq!(later.fighter(0), fight.fighter(0));
}
