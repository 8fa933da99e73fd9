//! Files as other programs and people save them.
