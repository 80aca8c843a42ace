//! The files in a bake's folder: their names, and writing and removing whole frames.

use std::path::Path;

use anyhow::{Context, Result, ensure};

pub const DESCRIPTION: &str = "ocean.json";
pub const KINDS: [&str; 3] = ["displacement", "normal", "foam"];
/// As many as a sea can have.
const MOST_CASCADES: usize = 8;

/// A file's name and its contents.
pub type File = (String, Vec<u8>);

/// As it stands in a name.
pub fn frame_number(frame: u32) -> String {
    format!("{frame:04}")
}

pub fn map_name(kind: &str, cascade: usize, frame: &str) -> String {
    format!("{kind}_{cascade}.{frame}.exr")
}

/// Of the whole shelter, or of one of its several maps.
pub fn shelter_name(map: Option<usize>, frame: &str) -> String {
    map.map_or_else(|| format!("shelter.{frame}.png"), |map| format!("shelter_{map}.{frame}.png"))
}

/// Whether a bake could have written this very name.
fn is_a_frame_s_name(name: &str) -> bool {
    let mut parts = name.split('.');
    let (Some(stem), Some(Ok(frame))) = (parts.next(), parts.next().map(str::parse)) else { return false };
    let (index, frame) = (stem.rsplit_once('_').and_then(|(_, index)| index.parse().ok()), frame_number(frame));
    let is_a_map =
        |cascade| cascade < MOST_CASCADES && KINDS.iter().any(|kind| name == map_name(kind, cascade, &frame));
    index.is_some_and(is_a_map) || name == shelter_name(index, &frame)
}

/// Whether an earlier bake has left its description here. If not, no file here is ours, whatever its name.
pub fn holds_a_bake(folder: &Path) -> bool {
    let Ok(bytes) = crate::files::read_bytes(&folder.join(DESCRIPTION)) else { return false };
    let description: serde_json::Value = serde_json::from_slice(&bytes).unwrap_or_default();
    description["frames"].is_u64() && description["cascades"].is_array()
}

/// Removes the files of every frame but those that are `kept`, and says how many there were.
pub fn remove_frames(folder: &Path, kept: &[File]) -> Result<usize> {
    let mut removed = 0;
    let unreadable = || format!("{}: cannot list the earlier bake's frames; check its permissions", folder.display());
    for entry in std::fs::read_dir(folder).with_context(unreadable)? {
        let entry = entry.with_context(unreadable)?;
        let name = entry.file_name().into_string().unwrap_or_default();
        let is_plain = entry.file_type().is_ok_and(|kind| kind.is_file());
        if is_plain && is_a_frame_s_name(&name) && kept.iter().all(|(own, _)| *own != name) {
            let stuck = || format!("{}: cannot remove this earlier frame; move it away", entry.path().display());
            std::fs::remove_file(entry.path()).with_context(stuck)?;
            removed += 1;
        }
    }
    Ok(removed)
}

/// All of the files, or none.
pub fn write_frame(folder: &Path, files: &[File]) -> Result<()> {
    let explained = |error: std::io::Error| anyhow::anyhow!(crate::files::cannot_write(&error.kind().into()));
    std::fs::create_dir_all(folder).map_err(explained)?;
    let drafts = tempfile::tempdir_in(folder).map_err(explained)?;
    for (index, (name, contents)) in files.iter().enumerate() {
        ensure!(!folder.join(name).is_dir(), "{name} is a folder; move it away");
        std::fs::write(drafts.path().join(index.to_string()), contents).map_err(explained)?;
    }
    for (index, (name, _)) in files.iter().enumerate() {
        std::fs::rename(drafts.path().join(index.to_string()), folder.join(name)).map_err(|error| {
            files[..index].iter().for_each(|(name, _)| drop(std::fs::remove_file(folder.join(name))));
            explained(error)
        })?;
    }
    Ok(())
}
