use std::fs;

use super::*;

const CUTLASS: &str = include_str!("../../../assets/combat/cutlass.toml");

/// The node or the edge that the document's error is in. It panics if the document is valid.
fn faulty_element(document: &Document) -> Option<Element> {
    let error = document.load().expect_err("the document should be faulty");
    assert!(matches!(error, Error::Line { .. }), "{error}");
    document.diagnose(error).element
}

#[test]
fn edits_are_undone_and_a_save_changes_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("c.toml");
    let unix_text = CUTLASS.replace("[node.thrust]", "# Deep.\n[node.thrust] # Keep.");
    let windows_text = format!("\u{feff}{}", unix_text.replace('\n', "\r\n"));

    for original in [unix_text, windows_text] {
        fs::write(&path, &original).unwrap();
        let mut document = Document::open(&path).unwrap();
        let added = document.add_node(NodeKind::Attack, [5.0, 6.0]);
        assert_eq!(faulty_element(&document), Some(Element::Node(added)), "it is unreachable");
        document.end_undo_step();

        let edge = document.connect("thrust", "cut-1");
        assert_eq!(faulty_element(&document), Some(edge.clone()), "the thrust has no window");
        document.remove(&edge);
        document.connect("slash", "cut-1");
        assert!(document.rename_node("thrust", "lunge"));
        assert!(!document.rename_node("lunge", "slash"), "that name is taken");
        document.load().unwrap();
        document.save().unwrap();
        assert!(fs::read_to_string(&path).unwrap().replace('\r', "").contains("# Deep.\n[node.lunge] # Keep."));

        for _ in 0..5 {
            document.undo();
        }
        document.save().unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), original);
        document.redo();
        assert!(document.node("cut-1").is_some() && !document.is_saved());

        fs::write(&path, "changed").unwrap();
        assert!(document.save().is_err(), "the first try warns of the other program's change");
        document.save().unwrap();
    }
}

#[test]
fn a_new_file_is_a_valid_weapon_and_a_node_takes_its_edges_with_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut document = Document::open(&folder.path().join("dirk.toml")).unwrap();
    assert_eq!(document.weapon_name(), "dirk");
    assert!(!document.is_saved());
    document.load().unwrap();

    document.remove(&Element::Node("cut-1".into()));
    assert_eq!((document.nodes().count(), document.edges().count()), (1, 0));
}

#[test]
fn a_recovery_copy_replaces_no_earlier_one() {
    let folder = tempfile::tempdir().unwrap();
    let document = Document::open(&folder.path().join("dirk.toml")).unwrap();
    for name in ["dirk.toml.unsaved", "dirk.toml.unsaved-2"] {
        assert_eq!(document.save_recovery_copy().unwrap(), folder.path().join(name));
    }
}
