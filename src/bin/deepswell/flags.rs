//! The flags that every command takes, which choose a scene and override its sea.
//!
//! The doc comments of the fields are the text of `--help`. Numbers are given `allow_hyphen_values`, so that a negative
//! one reaches the range check and its message, and is not mistaken for another flag.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use deepswell::glam::DVec2;
use deepswell::import::BuoyRecord;
use deepswell::{Depth, Measured, Scene, Sea, SeaSettings, SpectrumName, SpreadingName, Tide, WaveOptions, Waves};

use crate::output::note;

/// The FFT sizes that the GPU's ocean runs at.
pub const OCEAN_SIZES: [u32; 4] = [128, 256, 512, 1024];

#[derive(clap::Args)]
#[command(next_help_heading = "The sea")]
pub struct Flags {
    /// Start from a scene file, or from demo, calm, breeze, overcast, storm, sunset, night, aerial, underwater, wake, speedboat, island, surf or squall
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
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "M,S,DEG", value_parser = parse_swell)]
    pub swell: Vec<Waves>,
    /// Water depth [default: deep]
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "M")]
    depth: Option<f64>,
    /// The height of the water's mean level, as in a lake [default: 0]
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "M")]
    level: Option<f64>,
    /// Add a tide of this amplitude and period, with a time of high water if that is not 0; may be repeated
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "M,S[,S]", value_parser = parse_tide)]
    tide: Vec<Tide>,
    /// Sideways displacement, which sharpens crests; 1 is Gerstner's [default: 1]
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "X")]
    chop: Option<f64>,
    /// Gravity [default: 9.81]
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "M/S2")]
    gravity: Option<f64>,
    /// A steady current: its speed, and the bearing that it flows toward
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "M/S,DEG", value_parser = parse_current)]
    current: Option<DVec2>,
    /// Another seed is another sea of the same state [default: 0]
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "N")]
    seed: Option<u64>,
    /// Make the sea repeat after this time, by rounding each wave's frequency
    #[arg(long = "loop", global = true, allow_hyphen_values = true, value_name = "S")]
    loop_s: Option<f64>,
    /// The GPU's FFT size: 128, 256, 512 or 1024. It does not change the waves [default: 256; 128 at low quality; in bake, to suit each cascade]
    #[arg(long, global = true, allow_hyphen_values = true, value_name = "N", value_parser = parse_ocean_size)]
    pub size: Option<u32>,
    /// Use the graphics adapter whose name contains this
    #[cfg(feature = "backends")]
    #[arg(long, global = true, value_name = "NAME", help_heading = "Options")]
    pub adapter: Option<String>,
}

impl Flags {
    /// The scene that `--scene` names, or else the demo, with its sea overridden by the other flags.
    pub fn scene(&self) -> Result<Scene> {
        let mut scene = match &self.scene {
            Some(file_or_name) => find_scene(file_or_name)?,
            None => Scene::demo(),
        };
        self.override_sea(&mut scene.sea)?;
        // Making the sea checks its settings, so a bad flag is refused before any slow work begins.
        Sea::new(&scene.sea)?;
        Ok(scene)
    }

    /// The scene's open sea, with no land to shelter it.
    pub fn sea(&self) -> Result<Sea> {
        Ok(Sea::new(&self.scene()?.sea)?)
    }

    /// The open sea of `--scene`, or else this one, as the other flags override it.
    pub fn sea_from(&self, mut settings: SeaSettings) -> Result<Sea> {
        if self.scene.is_some() {
            return self.sea();
        }
        self.override_sea(&mut settings)?;
        Ok(Sea::new(&settings)?)
    }

    fn override_sea(&self, sea: &mut SeaSettings) -> Result<()> {
        let options = self.wave_options();
        sea.waves = options.apply(sea.waves)?;
        sea.measured = self.measured_spectrum(&options, sea.measured.take())?;
        sea.loop_s = self.loop_s.or(sea.loop_s);
        sea.swells.extend(&self.swell);
        sea.depth = self.depth.map_or(sea.depth, Depth::Metres);
        sea.level_m = self.level.unwrap_or(sea.level_m);
        sea.tides.extend(&self.tide);
        sea.chop = self.chop.unwrap_or(sea.chop);
        sea.gravity_m_s2 = self.gravity.unwrap_or(sea.gravity_m_s2);
        sea.current_m_s = self.current.unwrap_or(sea.current_m_s);
        sea.seed = self.seed.unwrap_or(sea.seed);
        Ok(())
    }

    fn wave_options(&self) -> WaveOptions {
        let mut options = WaveOptions::default();
        options.spectrum = self.spectrum;
        options.hs = self.hs;
        options.tp = self.tp;
        options.gamma = self.gamma;
        options.wind = self.wind;
        options.fetch = self.fetch;
        options.beaufort = self.beaufort;
        options.from = self.from;
        options.spreading = self.spreading;
        options.spread = self.spread;
        options
    }

    /// The spectrum of `--buoy`, or else the scene's own measured one unless the flags give the waves another size.
    fn measured_spectrum(&self, options: &WaveOptions, from_scene: Option<Measured>) -> Result<Option<Measured>> {
        ensure!(self.buoy.is_some() || self.record.is_none(), "--record needs a buoy's file; give --buoy FILE");
        let mut measured = match &self.buoy {
            Some(path) => Some(self.load_buoy_record(path, options)?),
            None if options.has_a_size() => None,
            None => from_scene,
        };
        if self.tail {
            let Some(measured) = &mut measured else { bail!("--tail needs a measured sea; give --buoy FILE") };
            measured.has_tail = true;
        }
        Ok(measured)
    }

    fn load_buoy_record(&self, path: &Path, options: &WaveOptions) -> Result<Measured> {
        let describes_a_spectrum = options.has_a_size() || options.spectrum.is_some() || options.gamma.is_some();
        ensure!(
            !describes_a_spectrum,
            "--buoy gives the whole spectrum; leave out --hs, --wind, --beaufort, --spectrum and --gamma"
        );
        let spectrum = BuoyRecord::load(path, self.record.unwrap_or(1))?.spectrum;
        match (spectrum.is_directional(), self.from) {
            (true, Some(_)) => note("The record has its own directions, so --from is not used."),
            (false, None) => note("No directions lie beside this record; --from sets its bearing."),
            _ => {}
        }
        Ok(spectrum)
    }
}

/// Loads a scene file, or finds a built-in scene. A file takes precedence over a built-in scene of the same name.
fn find_scene(file_or_name: &Path) -> Result<Scene> {
    let looks_like_a_path = file_or_name.extension().is_some() || file_or_name.components().count() > 1;
    if looks_like_a_path || file_or_name.is_file() {
        return Ok(Scene::load(file_or_name)?);
    }
    let Some(scene) = file_or_name.to_str().and_then(Scene::named) else {
        let names = Scene::names().collect::<Vec<_>>().join(", ");
        bail!("there is no scene {file_or_name:?}; give a file, or one of {names}");
    };
    Ok(scene)
}

fn parse_ocean_size(text: &str) -> Result<u32, &'static str> {
    text.parse().ok().filter(|size| OCEAN_SIZES.contains(size)).ok_or("give a power of two from 128 to 1024")
}

/// Parses exactly `N` numbers with commas between them.
fn parse_numbers<const N: usize>(text: &str) -> Option<[f64; N]> {
    let numbers: Vec<f64> = text.split(',').map(|part| part.trim().parse().ok()).collect::<Option<_>>()?;
    numbers.try_into().ok()
}

pub fn parse_three_numbers(text: &str) -> Result<[f64; 3], &'static str> {
    parse_numbers(text).ok_or("give three numbers with commas between them")
}

fn parse_current(text: &str) -> Result<DVec2, &'static str> {
    let [speed_m_s, toward_deg] = parse_numbers(text).ok_or("give a speed and a bearing with a comma between them")?;
    Ok(DVec2::from_angle(toward_deg.to_radians()) * speed_m_s)
}

fn parse_tide(text: &str) -> Result<Tide, &'static str> {
    let numbers = parse_numbers(text).or_else(|| parse_numbers(&format!("{text},0")));
    let [amplitude_m, period_s, high_water_s] =
        numbers.ok_or("give an amplitude and a period with a comma between them")?;
    Ok(Tide::new(amplitude_m, period_s).with_high_water_at(high_water_s))
}

fn parse_swell(text: &str) -> Result<Waves, &'static str> {
    let [hs_m, tp_s, from_deg] = parse_three_numbers(text)?;
    Ok(Waves::swell(hs_m, tp_s).coming_from(from_deg.to_radians()))
}
