//! Loading combat files: errors with a file, a line and a remedy, cycles among effects, and the stored version 1.

use std::path::Path;
use std::sync::Arc;

use deepswell::ErrorKind;
use deepswell::combat::{CombatData, Loader, Machine, Tag};

use crate::common::ring::{FOUR_IN_A_SQUARE_M, Fight, assert_refused};

/// A stored file that uses every key of version 1.
const VERSION_1: &str = include_str!("files/combat-v1.toml");

/// Compiles a text that has its own version line.
fn parse_whole(text: &str) -> deepswell::Result<Arc<CombatData>> {
    Loader::default().parse([(Path::new("whole.toml"), text)])
}

#[test]
fn the_example_in_the_manual_heals_and_slows_as_it_says() {
    let page = include_str!("../docs/combat-files.md").replace('\r', "");
    let (_, from_first_block) = page.split_once("```toml\n").unwrap();
    let (file, _) = from_first_block.split_once("```").unwrap();
    let mut fight = Fight::with_data(parse_whole(file).unwrap(), Machine::Standalone, &[[0.0, 0.0]]);
    fight.hurt(0, 50.0);
    assert_eq!(fight.tap("Heal").run(1.0).attribute(0, "Pace"), 0.7);
    assert_eq!(fight.run(4.0).attribute(0, "Pace"), 1.0);
    assert_eq!(fight.health(0), 70.0);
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
    assert_eq!(CombatData::built_in().find::<Tag>("State.Ded").unwrap_err().kind(), ErrorKind::UnknownId);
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
}

#[test]
fn a_newer_version_is_refused_before_its_keys_are_read() {
    let error = parse_whole("version = 2\n[spells]").unwrap_err();
    assert!(error.to_string().contains("upgrade deepswell"));
    assert_eq!(error.kind(), ErrorKind::NewerVersion);
}

#[test]
fn two_files_cannot_define_the_same_name() {
    let files = ["a.toml", "b.toml"].map(|name| (Path::new(name), "version = 1\neffect.x = {}"));
    let error = Loader::default().parse(files).unwrap_err();
    assert!(error.to_string().starts_with("b.toml: line 2: the effect `x` is in a.toml too"));
}

#[test]
fn a_folder_that_is_missing_or_has_too_many_files_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(Loader::default().load(folder.path().join("missing")).unwrap_err().kind(), ErrorKind::NotFound);
    for index in 0..257 {
        std::fs::write(folder.path().join(format!("{index}.toml")), "version = 1").unwrap();
    }
    assert_eq!(Loader::default().load(&folder).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn effects_that_apply_each_other_are_refused() {
    let cycle = "[effect.a] #!\napplies = [\"b\"]\n[effect.b]\napplies = [\"a\"]";
    assert_refused(cycle, &["`a` → `b` → `a`", "remove one link"]);
}

#[test]
fn a_cycle_through_an_ability_is_refused_unless_the_ability_has_a_cooldown() {
    let thorns = r#"[effect.thorn] #!
        modifiers = [{ attribute = "IncomingDamage", add = 1 }]
        [ability.a]
        event = "Event.Damaged"
        applies = ["thorn"]"#;
    assert_refused(thorns, &["without end", "cooldown"]);
    let mut fight = Fight::duel(&format!("{thorns}\ncooldown = 1.0"));
    fight.strike_opponent(1.0);
    assert_eq!(fight.run(5.0).health(1), 98.0);
}

#[test]
fn a_chain_of_effects_that_doubles_at_every_link_is_refused() {
    let mut text = String::new();
    for index in 0..40 {
        let next = index + 1;
        text += &format!("effect.e{index:02}.applies = [\"e{next:02}\", \"e{next:02}\"] #!\n");
    }
    assert_refused(&format!("{text}effect.e40 = {{}}"), &["shorten it"]);
}

#[test]
fn a_cycle_that_the_loader_cannot_see_is_cut_off_after_64_events() {
    // The ability cancels itself, and starts again whenever its own tag is gained.
    let text = "tags = [\"Spin\"]\nability.a = { event = \"Spin\", owns = [\"Spin\"], cancels = [\"Spin\"] }";
    let mut fight = Fight::duel(text);
    fight.raise(0, "Spin");
    assert_eq!(fight.run(1.0).count_events("Spin"), 64);
}

#[test]
fn version_1_loads_with_the_same_fingerprint_however_it_was_saved() {
    let data = parse_whole(VERSION_1).unwrap();
    assert_eq!(data.cannon().reload_s, 3.0);
    assert_eq!(data.match_settings().rounds, 5);
    assert_eq!(data.physique().eye_m, 1.6);
    assert_eq!(data.model(data.physique().weapon), "axe");
    assert_ne!(data.fingerprint(), CombatData::built_in().fingerprint());

    let saved_on_windows = format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"));
    assert_eq!(parse_whole(&saved_on_windows).unwrap().fingerprint(), data.fingerprint());
}

#[test]
fn a_file_with_one_value_changed_at_random_is_refused_or_plays_without_a_panic() {
    const EXTREME_VALUES: [&str; 7] = ["0\n", "-1\n", "1e308\n", "inf\n", "0,", "[]\n", "86400\n"];
    let words: Vec<&str> = VERSION_1.split_inclusive([' ', '\n']).collect();
    let is_value = |word: &str| word.starts_with(|first: char| first.is_ascii_digit() || first == '"');
    let value_indices: Vec<usize> = (0..words.len()).filter(|&index| is_value(words[index])).collect();

    let mut random = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    for _ in 0..400 {
        let replacement = if random.bool() {
            words[*random.choice(&value_indices).unwrap()]
        } else {
            random.choice(EXTREME_VALUES).unwrap()
        };
        let mut mutated = words.clone();
        mutated[*random.choice(&value_indices).unwrap()] = replacement;
        let Ok(data) = parse_whole(&mutated.concat()) else { continue };
        let mut fight = Fight::with_data(data, Machine::Standalone, &FOUR_IN_A_SQUARE_M);
        for _ in 0..100 {
            fight.tick_at_random(&mut random);
        }
        assert!(fight.health(0).is_finite());
        accepted += 1;
    }
    assert!((10..390).contains(&accepted), "both outcomes must be common, but {accepted} of 400 were accepted");
}

#[test]
#[cfg(feature = "game")]
fn times_in_files_are_kept_at_another_tick_rate_which_a_game_refuses() {
    use deepswell::Scene;
    use deepswell::game::{Game, GameSettings};

    let data = crate::common::ring::parse(&Loader::default().with_rate(20.0), "[effect.daze]\nduration = 1.5").unwrap();
    let mut fight = Fight::with_data(data.clone(), Machine::Standalone, &[[0.0, 0.0]]);
    fight.apply(0, "daze");
    assert_eq!(fight.fighter(0).effects()[0].ticks_left, Some(30));

    let scene = Scene::default();
    let error = Game::new(&scene, &scene.site().unwrap(), &GameSettings::default().with_data(data)).unwrap_err();
    assert!(error.to_string().contains("60"), "{error}");
}
