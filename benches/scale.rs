//! How a world's tick and memory grow with its bodies, and shrink with threads: `cargo bench --bench scale --features parallel`.

mod common;

use common::case;
use deepswell::glam::{DVec2, DVec3};
use deepswell::import::ShipFile;
use deepswell::{Berth, BodyId, BodySettings, Result, Sea, SeaSettings, World};
use rayon::prelude::*;

/// Bodies on a square grid, a second after they were launched. It also says how much memory the world holds.
fn fleet(count: u32, apart_m: f64, add: impl Fn(&mut World, DVec2) -> Result<BodyId>) -> Result<World> {
    let (sea, side, mut made) = (Sea::new(&SeaSettings::default())?, count.isqrt(), None);
    let places_m = (0..count).map(|it| DVec2::new((it % side).into(), (it / side).into()) * apart_m);
    let held = allocation_counter::measure(|| {
        let mut world = World::new(&sea);
        let launched = places_m.into_iter().try_for_each(|it| add(&mut world, it).map(drop));
        made = Some(launched.and_then(|()| world.advance_to(1.0)).map(|()| world));
    });
    eprintln!("{count} bodies hold {:.1} MB.", held.bytes_current as f64 / 1e6);
    made.expect("it was measured")
}

fn timed<'a>(
    (name, about): (&'static str, &'static str),
    pool: &'a rayon::ThreadPool,
    work: fn(&mut World) -> Result<()>,
    mut world: World,
) -> common::Case<'a> {
    case(name, about, 1, move || pool.install(|| work(&mut world)).expect("a tick"))
}

fn sines() {
    std::hint::black_box((0..2_000_000).into_par_iter().map(|it| f64::from(it).sin()).sum::<f64>());
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let (one, two, brig) = (&pool(1)?, &pool(2)?, ShipFile::brig().settings);
    let hulls = |count| one.install(|| fleet(count, 150.0, |world, at_m| world.add_ship(&brig, Berth::at(at_m))));
    let a_crate = BodySettings::floating_box(DVec3::new(2.0, 1.0, 1.5), 1200.0);
    let floaters = |count| {
        one.install(|| fleet(count, 20.0, |world, at_m| world.add(&a_crate.clone().with_berth(Berth::at(at_m)))))
    };
    let (tick, forces) = (World::step, World::apply_forces);
    let mut cases = [
        timed(("100-hulls", "a whole tick, on one thread"), one, tick, hulls(100)?),
        timed(("1000-hulls", "the same"), one, tick, hulls(1000)?),
        timed(("hull-forces", "the forces on those 1,000"), one, forces, hulls(1000)?),
        timed(("hull-forces-2", "the same on two threads"), two, forces, hulls(1000)?),
        timed(("1000-floaters", "a whole tick, on one thread"), one, tick, floaters(1000)?),
        timed(("10000-floaters", "the same"), one, tick, floaters(10_000)?),
        timed(("floater-forces", "the forces on those 10,000"), one, forces, floaters(10_000)?),
        timed(("floater-forces-2", "the same on two threads"), two, forces, floaters(10_000)?),
        case("sines", "work that shares nothing, on one thread", 1, || one.install(sines)),
        case("sines-2", "the same on two: the most that the machine gives", 1, || two.install(sines)),
    ];
    Ok(common::report("Worlds on the default sea", ("ms", 1e6), &mut cases)?)
}
