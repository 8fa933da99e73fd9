//! Counts and outcomes in the sentences that other people's programs print.

use regex::Regex;

use super::assert_read;
use crate::import::Selection;

#[test]
fn counts_are_taken_from_sentences() {
    assert_read(
        &Selection::default(),
        &[
            ("Restarts: 3\nRestarts: 0\n", "4/, 1/", ""),
            (
                "Solved after 45,360 tries.\nSolved after 1 try.\n",
                "45360/, 1/",
                "",
            ),
            (
                "Run 1: 3 restarts, 22 steps (5 ms)\nRun 2: 1 restart, 1 step (4 ms)\n",
                "4/22, 2/1",
                "",
            ),
            (
                "run 1 restarts 3 steps 22\nrun 2 restarts 0 steps 4\n",
                "4/22, 1/4",
                "",
            ),
            (
                "3 restarts 22 steps\n0 restarts 4 state changes\n",
                "4/22, 1/4",
                "",
            ),
            (
                "{\"n\": 8, \"tries\": 7}\n{\"n\": 8, \"tries\": 9}\n",
                "7/, 9/",
                "",
            ),
            (
                "Attempt 1: took 300 tries at 50 tries per second\n",
                "300/",
                "`Attempt` was not taken",
            ),
            (
                "Max tries: 900\nNumber of tries = 7\nNumber of tries = 9\nTotal tries: 16\n",
                "7/, 9/",
                "`Total tries` was not taken",
            ),
            (
                "Magic square found\n2 7 6\n9 5 1\n4 3 8\nTries: 50\n",
                "50/",
                "without a count: 4",
            ),
            (
                "RESTART\nStep 1\nState changes: 9\nRestarts: 1\nState changes: 4\nRestarts: 0\n",
                "2/9, 1/4",
                "",
            ),
            ("Found in 7 tries\nGave up after 10 tries\n", "7/, 10/!", ""),
            (
                "tries: 7\nsolved: true\ntries: 9\nsolved: false\n",
                "7/, 9/!",
                "",
            ),
            (
                "Solved = no\nTries = 9\nSolved = yes\nTries = 7\n",
                "9/!, 7/",
                "",
            ),
            (
                "tries: 7\nsolved: false\ntries: 9\n",
                "f:2: this could tell of the trial before",
                "",
            ),
            (
                "Found in 7 tries\nNo solution\n",
                "7/",
                "f:2: `No solution` has no count",
            ),
            (
                "Tries: 7\n\nTries: 7.5\n",
                "f:3: `7.5` under `Tries` is not a whole",
                "",
            ),
            (
                "tries,note\n7,took 2 restarts\n9,took 3 restarts\n",
                "7/, 9/",
                "left out `note`",
            ),
        ],
    );
    let pattern = |pattern| Selection {
        pattern: Regex::new(pattern).ok(),
        ..Selection::default()
    };
    assert_read(
        &pattern(r"nach (\d+)"),
        &[
            (
                "Lauf 1: nach 7 Versuchen\nLauf 2: nach 9 Versuchen\n",
                "7/, 9/",
                "each number for the tries",
            ),
            ("7\n", "f: no line has a match for --pattern", ""),
        ],
    );
    assert_read(
        &pattern(r"(?<steps>\d+)/(?<restarts>\d+)"),
        &[("a 22/3\n", "4/22", "")],
    );
}

#[test]
fn a_singular_is_a_count_unless_it_tells_how_far_a_trial_is() {
    assert_read(
        &Selection::default(),
        &[
            (
                "#1 restart count=2 move count=9\n#2 restart count=0 move count=4\n",
                "3/9, 1/4",
                "",
            ),
            ("Restart: 2, Move: 9\nRestart: 0, Move: 4\n", "3/9, 1/4", ""),
            ("Done in 6 moves\nDone in 1 move\n", "/6, /1", ""),
            (
                "Move: 3 to 5\nMove: 2 to 1\nRestarts: 2\nMove: 1 to 4\nRestarts: 0\n",
                "3/, 1/",
                "`Move` was not taken",
            ),
            (
                "Move queen 3 to row 5\nMove (2, 3)\nRestarts: 2\n",
                "3/",
                "",
            ),
            (
                "run 1 restart 2 move 9\nrun 2 restart 0 move 4\n",
                "3/9, 1/4",
                "",
            ),
            (
                "Step 1: h=3\nStep 2: h=0\nDone in 2 steps\nStep 1: h=0\nDone in 1 step\n",
                "/2, /1",
                "`step 2` was not taken",
            ),
            ("Restart: 1\nRestarts: 4\n", "2/, 5/", ""),
        ],
    );
}

#[test]
fn a_name_before_a_colon_belongs_to_the_number_before_it_unless_a_value_follows() {
    assert_read(
        &Selection::default(),
        &[
            (
                "Solved with 3 restarts:\n. Q\nSolved with 0 restarts:\n. Q\n",
                "4/, 1/",
                "",
            ),
            (
                "After 5 steps: 1 3 0 2\nAfter 8 steps: [2,0,3,1]\n",
                "/5, /8",
                "",
            ),
            (
                "After 5 steps: success\nAfter 8 steps: success\n",
                "/5, /8",
                "",
            ),
            (
                "Run 1 steps: 22\nRun 2 steps: 5,080,320,000\n",
                "/22, /5080320000",
                "",
            ),
            (
                "Run 1 steps: 22\nRun 2 steps: none\n",
                "/22",
                "without a count: 1",
            ),
            ("Restarts: 3\nSolution 1 steps:\n1 3 0 2\n", "4/", ""),
        ],
    );
}

#[test]
fn a_sentence_that_denies_success_is_an_unsolved_trial() {
    assert_read(
        &Selection::default(),
        &[
            (
                "{\"steps\": 4, \"solved\": true}\n{\"steps\": 9, \"solved\": false}\n",
                "/4, /9!",
                "",
            ),
            ("success=1 steps=4\nsuccess=0 steps=9\n", "/4, /9!", ""),
            (
                "Solved: 0 restarts\nCannot find one in 5 restarts\n",
                "1/, 6/!",
                "",
            ),
        ],
    );
}
