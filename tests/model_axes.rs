//! Finding a model's axes and size.
