//! The flags that every command takes.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use deepswell::glam::DVec2;
use deepswell::import::BuoyRecord;
use deepswell::{Depth, Measured, Scene, Sea, SpectrumName, SpreadingName, WaveOptions, Waves};

#[derive(clap::Args)]
#[command(next_help_heading = "The sea")]
pub struct Flags {
    /// Start from a scene file, or from demo, calm, breeze, overcast, storm, sunset, aerial, underwater, wake, island or squall
    #[arg(long, global = true, value_name = "FILE|NAME")]
    pub scene: Option<PathBuf>,
    /// The wave spectrum [default: jonswap]
    #[arg(long, global = true, ignore_case = true)]
    spectrum: Option<SpectrumName>,
    /// Significant wave height; for a regular wave, the height from trough to crest
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "M")]
    hs: Option<f64>,
    /// Peak period
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "S")]
    tp: Option<f64>,
    /// Peak enhancement of jonswap and tma [default: 3.3]
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "G")]
    gamma: Option<f64>,
    /// Wind speed 10 m up, instead of --hs and --tp [default: 10, over 100 km]
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "M/S")]
    wind: Option<f64>,
    /// Open water upwind; without it, --wind gives a fully developed sea
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "M")]
    fetch: Option<f64>,
    /// A Beaufort force from 0 to 12, instead of --wind
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "FORCE")]
    beaufort: Option<u8>,
    /// The bearing that the waves come from: 0 is +X and 90 is +Z [default: 0]
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "DEG")]
    from: Option<f64>,
    /// The spread of wave directions [default: donelan-banner; cos-squared for phillips]
    #[arg(long, global = true, ignore_case = true)]
    spreading: Option<SpreadingName>,
    /// The s of cos-2s spreading: the larger, the narrower [default: 10]
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "S")]
    spread: Option<f64>,
    /// Replay a spectrum from an NDBC buoy's file, with directions if their files lie beside it
    #[arg(long, global = true, value_name = "FILE")]
    buoy: Option<PathBuf>,
    /// Which of the buoy's records, from 1 in the file's order [default: 1]
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "N")]
    record: Option<usize>,
    /// Add the short waves that a buoy cannot feel
    #[arg(long, global = true)]
    tail: bool,
    /// Add a swell of this height, period and bearing; may be repeated
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "M,S,DEG", value_parser = swell)]
    pub swell: Vec<Waves>,
    /// Water depth [default: deep]
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "M")]
    depth: Option<f64>,
    /// Sideways displacement, which sharpens crests; 1 is Gerstner's [default: 1]
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "X")]
    chop: Option<f64>,
    /// Gravity [default: 9.81]
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "M/S2")]
    gravity: Option<f64>,
    /// A steady current: its speed, and the bearing that it flows toward
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "M/S,DEG", value_parser = current)]
    current: Option<DVec2>,
    /// Another seed is another sea of the same state [default: 0]
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "N")]
    seed: Option<u64>,
    /// Make the sea repeat after this time, by rounding each wave's frequency
    #[arg(long = "loop", global = true, allow_hyphen_values = true, value_name = "S")]
    loop_s: Option<f64>,
    /// The GPU's FFT size: 128, 256, 512 or 1024. It does not change the waves [default: 256; 128 at low quality; in bake, to suit each cascade]
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "N", value_parser = ocean_size)]
    pub size: Option<u32>,
    /// Use the graphics adapter whose name contains this
    #[cfg(feature = "backends")]
    #[arg(long, global = true, value_name = "NAME", help_heading = "Options")]
    pub adapter: Option<String>,
}

pub const OCEAN_SIZES: [u32; 4] = [128, 256, 512, 1024];

fn ocean_size(text: &str) -> Result<u32, &'static str> {
    text.parse().ok().filter(|size| OCEAN_SIZES.contains(size)).ok_or("give a power of two from 128 to 1024")
}

fn numbers<const N: usize>(text: &str) -> Option<[f64; N]> {
    text.split(',').map(|part| part.trim().parse().ok()).collect::<Option<Vec<f64>>>()?.try_into().ok()
}

pub fn three_numbers(text: &str) -> Result<[f64; 3], &'static str> {
    numbers(text).ok_or("give three numbers with commas between them")
}

fn current(text: &str) -> Result<DVec2, &'static str> {
    let [speed_m_s, degrees] = numbers(text).ok_or("give a speed and a bearing with a comma between them")?;
    Ok(DVec2::from_angle(degrees.to_radians()) * speed_m_s)
}

fn swell(text: &str) -> Result<Waves, &'static str> {
    three_numbers(text).map(|[hs_m, tp_s, degrees]| Waves::swell(hs_m, tp_s).coming_from(degrees.to_radians()))
}

/// A file comes before a built-in scene of the same name.
fn scene_at(path: &Path) -> Result<Scene> {
    if path.is_file() || path.extension().is_some() || path.components().count() > 1 {
        return Ok(Scene::load(path)?);
    }
    let names = || Scene::names().collect::<Vec<_>>().join(", ");
    path.to_str()
        .and_then(Scene::named)
        .ok_or_else(|| anyhow::anyhow!("there is no scene {path:?}; give a file, or one of {}", names()))
}

impl Flags {
    /// The scene, changed by the flags.
    pub fn scene(&self) -> Result<Scene> {
        let mut scene = self.scene.as_deref().map_or_else(|| Ok(Scene::demo()), scene_at)?;
        let mut options = WaveOptions::default();
        (options.spectrum, options.gamma) = (self.spectrum, self.gamma);
        (options.hs, options.tp) = (self.hs, self.tp);
        (options.wind, options.fetch, options.beaufort) = (self.wind, self.fetch, self.beaufort);
        (options.from, options.spreading, options.spread) = (self.from, self.spreading, self.spread);

        let settings = &mut scene.sea;
        settings.waves = options.apply(settings.waves)?;
        settings.measured = self.measured(&options, settings.measured.take())?;
        settings.loop_s = self.loop_s.or(settings.loop_s);
        settings.swells.extend(&self.swell);
        settings.depth = self.depth.map_or(settings.depth, Depth::Metres);
        settings.chop = self.chop.unwrap_or(settings.chop);
        settings.gravity_m_s2 = self.gravity.unwrap_or(settings.gravity_m_s2);
        settings.current_m_s = self.current.unwrap_or(settings.current_m_s);
        settings.seed = self.seed.unwrap_or(settings.seed);
        Sea::new(settings)?;
        Ok(scene)
    }

    fn measured(&self, options: &WaveOptions, of_the_scene: Option<Measured>) -> Result<Option<Measured>> {
        let mut measured = of_the_scene.filter(|_| !options.has_a_size());
        if let Some(path) = &self.buoy {
            let is_shaped = options.has_a_size() || options.spectrum.is_some() || options.gamma.is_some();
            ensure!(
                !is_shaped,
                "--buoy gives the whole spectrum; leave out --hs, --wind, --beaufort, --spectrum and --gamma"
            );
            let spectrum = measured.insert(BuoyRecord::load(path, self.record.unwrap_or(1))?.spectrum);
            match (spectrum.is_directional(), self.from) {
                (true, Some(_)) => crate::output::note("The record has its own directions, so --from is not used."),
                (false, None) => crate::output::note("No directions lie beside this record; --from sets its bearing."),
                _ => {}
            }
        }
        ensure!(self.buoy.is_some() || self.record.is_none(), "--record needs a buoy's file; give --buoy FILE");
        ensure!(measured.is_some() || !self.tail, "--tail needs a measured sea; give --buoy FILE");
        measured.iter_mut().for_each(|it| it.has_tail |= self.tail);
        Ok(measured)
    }

    /// The open sea, with no land.
    pub fn sea(&self) -> Result<Sea> {
        Ok(Sea::new(&self.scene()?.sea)?)
    }
}
