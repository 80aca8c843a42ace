pub(crate) struct Checkpoint;
