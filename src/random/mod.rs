//! Keys, streams and bounded draws. A seed's trials depend on every detail here.

pub(crate) mod block;
pub(crate) mod key;
mod stream;

pub(crate) use key::Key;
pub(crate) use stream::Stream;
