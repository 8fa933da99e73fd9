//! Numbers in, summaries, intervals and verdicts out.
