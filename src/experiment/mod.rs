//! TOML or flags in, validated cases, enumerations and claims out.
