//! The files in a bake's folder: their names, writing a frame atomically, and removing an earlier bake's frames.

use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result, anyhow, ensure};

/// The name of the file that describes the bake.
pub const DESCRIPTION_NAME: &str = "ocean.json";
/// The most cascades that a sea can have.
const MAX_CASCADES: usize = 8;

/// The three maps that each cascade has.
#[derive(Clone, Copy)]
pub enum MapKind {
    Displacement,
    Normal,
    Foam,
}

impl MapKind {
    pub const ALL: [Self; 3] = [Self::Displacement, Self::Normal, Self::Foam];

    fn name(self) -> &'static str {
        match self {
            Self::Displacement => "displacement",
            Self::Normal => "normal",
            Self::Foam => "foam",
        }
    }
}

/// A file that is ready to be written into the folder.
pub struct OutputFile {
    pub name: String,
    pub contents: Vec<u8>,
}

/// A frame's number as it appears in a file's name.
pub fn padded_frame(frame: u32) -> String {
    format!("{frame:04}")
}

/// A name such as `normal_2.0007.exr`.
pub fn map_name(kind: MapKind, cascade_index: usize, frame: &str) -> String {
    format!("{}_{cascade_index}.{frame}.exr", kind.name())
}

/// A name such as `shelter.0000.png` for a shelter's overview, or `shelter_1.0000.png` for one of its several maps.
pub fn shelter_name(map_index: Option<usize>, frame: &str) -> String {
    match map_index {
        Some(index) => format!("shelter_{index}.{frame}.png"),
        None => format!("shelter.{frame}.png"),
    }
}

/// A name such as `surf_0.0007.exr`.
pub fn surf_name(map_index: usize, frame: &str) -> String {
    format!("surf_{map_index}.{frame}.exr")
}

/// Whether a bake could have written exactly this name. It reads the name's numbers, and makes a name from them again.
fn is_frame_file_name(name: &str) -> bool {
    let mut parts = name.split('.');
    let (Some(stem), Some(Ok(frame))) = (parts.next(), parts.next().map(str::parse)) else { return false };
    let frame = padded_frame(frame);
    let index = stem.rsplit_once('_').and_then(|(_, index)| index.parse().ok());

    let is_map_of = |cascade_index| {
        cascade_index < MAX_CASCADES && MapKind::ALL.iter().any(|&kind| name == map_name(kind, cascade_index, &frame))
    };
    index.is_some_and(|index| is_map_of(index) || name == surf_name(index, &frame))
        || name == shelter_name(index, &frame)
}

/// Whether an earlier bake has left its description here. If none has, no file here may be removed, whatever its name.
pub fn holds_a_bake(folder: &Path) -> bool {
    let Ok(bytes) = crate::files::read_bytes(&folder.join(DESCRIPTION_NAME)) else { return false };
    let description: serde_json::Value = serde_json::from_slice(&bytes).unwrap_or_default();
    description["frames"].is_u64() && description["cascades"].is_array()
}

/// Removes the files of every frame but for those that are `kept`, and says how many it removed.
pub fn remove_frames_except(folder: &Path, kept: &[OutputFile]) -> Result<usize> {
    let cannot_list = || format!("{}: cannot list the earlier bake's frames; check its permissions", folder.display());
    let mut removed = 0;
    for entry in fs::read_dir(folder).with_context(cannot_list)? {
        let entry = entry.with_context(cannot_list)?;
        let name = entry.file_name().into_string().unwrap_or_default();
        let is_plain_file = entry.file_type().is_ok_and(|file_type| file_type.is_file());
        if is_plain_file && is_frame_file_name(&name) && kept.iter().all(|file| file.name != name) {
            let path = entry.path();
            fs::remove_file(&path)
                .with_context(|| format!("{}: cannot remove this earlier frame; move it away", path.display()))?;
            removed += 1;
        }
    }
    Ok(removed)
}

/// Writes all of a frame's files or none. They are written in a temporary folder first, and then renamed into place.
pub fn write_frame(folder: &Path, files: &[OutputFile]) -> Result<()> {
    // The temporary names would mean nothing to the user, so only the kind of a failure is kept.
    let explain = |error: io::Error| anyhow!(crate::files::cannot_write(&error.kind().into()));
    fs::create_dir_all(folder).map_err(explain)?;
    let staging = tempfile::tempdir_in(folder).map_err(explain)?;
    let staged_path = |index: usize| staging.path().join(index.to_string());

    for (index, OutputFile { name, contents }) in files.iter().enumerate() {
        ensure!(!folder.join(name).is_dir(), "{name} is a folder; move it away");
        fs::write(staged_path(index), contents).map_err(explain)?;
    }
    for (index, file) in files.iter().enumerate() {
        if let Err(error) = fs::rename(staged_path(index), folder.join(&file.name)) {
            for renamed in &files[..index] {
                let _ = fs::remove_file(folder.join(&renamed.name));
            }
            return Err(explain(error));
        }
    }
    Ok(())
}
