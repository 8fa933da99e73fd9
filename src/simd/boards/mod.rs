//! Lanes for the cells of one small board.
