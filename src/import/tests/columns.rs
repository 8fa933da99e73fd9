//! What the columns and rows of other people's tables are taken to mean.

use super::{assert_read, read, rows};
use crate::import::{Counted, Selection, read_best_known};

#[test]
fn a_row_that_sums_up_is_skipped_in_any_language() {
    let numbered = String::from_iter((1..10).map(|run| format!("{run},7\n")));
    let renamed = format!("run,tries\n{numbered}again,50\n11,7\n");
    let skipped = "sums up other rows";
    assert_read(
        &Selection::default(),
        &[
            (
                "run,tries\n1,4\n2,9\nSomme,13\nMoyenne,6.5\nÉcart type,3.5\n",
                "4/, 9/",
                "(3 in all)",
            ),
            (
                "run,n_threads,tries\n1,2,4\n2,2,9\n合計,13\n",
                "4/, 9/",
                skipped,
            ),
            ("run,tries\n1,4\n2,9\n,13\n,6.5\n,4\n", "4/, 9/", skipped),
            (
                "who,tries\nAnn,400000\nBo,900000\nRazem,1300000\n",
                "400000/, 900000/",
                skipped,
            ),
            ("400000\n900000\n1300000\n", "400000/, 900000/", skipped),
            ("4\n9\nSumme: 13\n", "4/, 9/", skipped),
            // Small counts add up by chance, and a trial may lack its number.
            ("1\n2\n3\n", "1/, 2/, 3/", ""),
            (&renamed, "7/, 7/, 7/, 7/, 7/, 7/, 7/, 7/, 7/, 50/, 7/", ""),
            // A word among the numbers of a column is one of its values.
            (
                "seed,tries\n12,4\n30,6\nauto,5\n7,9\n",
                "4/, 6/, 5/, 9/",
                "",
            ),
            ("run,tries\n1,4\n2,9\n,20\n4,33\n", "4/, 9/, 20/, 33/", ""),
        ],
    );
}

#[test]
fn an_outcome_is_found_under_any_name_or_asked_for() {
    assert_read(
        &Selection::default(),
        &[(
            "steps,note,solution_h\n4,ok,0\n3,,0\n",
            "/4, /3",
            "left out `note`, `solution_h`",
        )],
    );
    assert_read(
        &Selection::default(),
        &[
            (
                "steps,isSolved\n4,1\n3,0\n",
                "/4, /3!",
                "`isSolved` for the outcome",
            ),
            (
                "steps,Ergebnis\n4,success\n3,stuck\n",
                "/4, /3!",
                "`Ergebnis` for the outcome",
            ),
            (
                "7\n-1\n-1\n",
                "7/, /!, /!",
                "`-1` was taken for a trial that gave up at its limit (2 in all)",
            ),
            ("tries,solved\n7,yes\n,no\n", "7/, /!", ""),
            (
                "tries,solved\n-1,yes\n",
                "f:2: `-1` under `tries` is negative",
                "",
            ),
            (
                "steps,failed\n4,False\n3,True\n",
                "f:1: `failed` may say which trials were solved; add `--outcome failed=VALUE`",
                "",
            ),
            (
                "steps,status\n4,SAT\n3,UNKNOWN\n",
                "f:1: `status` may say",
                "",
            ),
            (
                "steps,depth\n4,0\n3,1\n",
                "/4, /3",
                "every trial for solved; left out `depth`",
            ),
        ],
    );
    let agreeing = "steps,found,goal_reached\n4,True,yes\n3,False,no\n";
    let differing = agreeing.replace("no", "yes");
    let asked = "f:1: `found` may say";
    assert_read(
        &Selection::default(),
        &[(agreeing, "/4, /3!", ""), (&differing, asked, "")],
    );
    for (flag, expected) in [
        ("failed=false", "/4, /3!"),
        ("failed", "/4!, /3"),
        ("none", "/4, /3"),
    ] {
        let selection = Selection {
            outcome: Some(flag.into()),
            ..Selection::default()
        };
        assert_read(
            &selection,
            &[("steps,failed\n4,False\n3,True\n", expected, "")],
        );
    }
}

#[test]
fn methods_and_sizes_are_kept_apart() {
    let spelled = "method,size,steps\nA,8,4\na,8,5\nb,8,9\n";
    assert_read(
        &Selection::default(),
        &[(spelled, "A+n=8 /4, A+n=8 /5, b+n=8 /9", "")],
    );
    let late = format!("solver,steps\n{}b,5\n", "a,4\n".repeat(40_000));
    assert_read(
        &Selection::default(),
        &[
            (
                "solver,Board size,steps\na,8,4\nb,8,9\na,9,5\n",
                "a+n=8 /4, b+n=8 /9, a+n=9 /5",
                "`solver` for the case",
            ),
            ("solver,steps\na,4\na,5\n", "/4, /5", "left out `solver`"),
            (
                "Verfahren,steps\na,4\na,5\nb,8\nb,9\n",
                "/4, /5, /8, /9",
                "`Verfahren` has several values",
            ),
            (
                "solver_time,steps\n1ms,4\n2ms,5\n1ms,6\n",
                "/4, /5, /6",
                "left out `solver_time`",
            ),
            ("n,tries\n0,40\n1,50\n", "40/, 50/", ""),
            ("n,tries\n1,40\n2,50\n", "40/, 50/", ""),
            (
                &late,
                "f:40002: `b` under `solver` differs from the rows above",
                "",
            ),
        ],
    );
    let by = |names: &str| Selection {
        by: vec![names.into()],
        ..Selection::default()
    };
    let text = "solver,noise,steps\na,0.5,4\nb,0.5,9\n";
    assert_read(
        &by("solver,noise"),
        &[(text, "a+noise=0.5 /4, b+noise=0.5 /9", "")],
    );
    assert_read(&by("none"), &[(text, "/4, /9", "")]);
}

#[test]
fn a_column_that_only_looks_like_a_count_is_left_out() {
    assert_read(
        &Selection::default(),
        &[
            (
                "tries_per_second,attempts\n900,7\n",
                "7/",
                "left out `tries_per_second`",
            ),
            (
                "restartRule,stepSize,moves\nfixed,2,7\n",
                "/7",
                "`moves` for the steps",
            ),
            (
                "steps/s,time_per_step,avg_restarts,x\n1,2,3,4\n",
                "f:1: no column is named",
                "",
            ),
            (
                "Attempt,ms,draws\n1,5,70\n2,4,30\n",
                "f:1: no column is named tries, restarts or steps: the header has `Attempt`, `ms`, `draws`; choose one with --column",
                "",
            ),
            (
                "1,300\n2,70\n3,900\n",
                "300/, 70/, 900/",
                "f:1: `1` was taken for the number of its row",
            ),
            (
                "0 7 2\n1 9 3\n2 4 1\n",
                "f:1: no column is named tries, restarts or steps: its columns are `1`, `2`, `3`",
                "",
            ),
        ],
    );
    let chosen = Selection {
        column: Some("2".into()),
        counted: Some(Counted::Steps),
        ..Selection::default()
    };
    assert_read(
        &chosen,
        &[("0 7 2\n1 9 3\n2 4 1\n", "/7, /9, /4", "`2` for the steps")],
    );
}

#[test]
fn a_count_may_have_a_remark_in_its_name_and_what_is_used_is_not_called_left_out() {
    assert_read(
        &Selection::default(),
        &[
            ("run,Tries (max 1000)\n1,7\n", "7/", "for the tries"),
            ("run,time_steps\n1,7\n", "/7", "for the steps"),
            ("count\n1\n2\n3\n", "1/, 2/, 3/", "`count` for the tries"),
            (
                "tries,seconds,evaluations,x\n7,0.5,9,1\n",
                "7/",
                "left out `x`",
            ),
            (
                "tries,seconds,Seconds\n7,1,2\n",
                "7/",
                "left out `seconds`, `Seconds`",
            ),
        ],
    );
}

#[test]
fn full_width_digits_are_digits() {
    let text = "run,n,tries\n１,８,４\n２,８,６\n３,8,５\n４,１０,１，２００\n";
    let read = "n=8 4/, n=8 6/, n=8 5/, n=10 1200/";
    assert_eq!(rows(text, Selection::default()).0, read);
}

#[test]
fn one_best_known_value_shows_what_the_point_means_in_the_others() {
    for text in [
        "instance;value\na;6.542\nb;6.890,5\n",
        "instance,value\na,6.542\nb,\"6.890,5\"\n",
        "instance;value\na;6,542\nb;6,890.5\n",
    ] {
        let rows = read(text.as_bytes(), read_best_known).0.unwrap();
        assert_eq!([rows[0].value, rows[1].value], [6542.0, 6890.5], "{text}");
    }
}

#[test]
fn our_own_rows_may_lack_a_size_and_counts() {
    let text = "case,algorithm,n,seed,trial,outcome,tries,restarts,steps,last_try_steps,seconds\n\
                w,w,,1,0,solved,,,30,,0.25\nw,w,,1,1,crashed,,,,,0.5\n";
    assert_eq!(
        rows(text, Selection::default()),
        ("w /30, w /!".into(), String::new())
    );
}

#[test]
fn a_name_does_not_run_from_the_middle_of_one_word_into_the_next() {
    for name in [
        "best_epoch",
        "bestEpoch",
        "bestepoch",
        "score start",
        "symmetries",
        "last_move",
    ] {
        let text = format!("tries,{name}\n7,30\n");
        assert_read(&Selection::default(), &[(&text, "7/", "left out")]);
    }
    for name in [
        "nsteps",
        "NUMSTEPS",
        "stepCount",
        "timestep",
        "State-Changes",
        "move_count",
        "move",
    ] {
        let text = format!("tries,{name}\n7,30\n");
        assert_read(&Selection::default(), &[(&text, "7/30", "for the steps")]);
    }
    let goals = "global_goal,steps\na,4\na,5\nb,6\nc,7\n";
    assert_read(&Selection::default(), &[(goals, "/4, /5, /6, /7", "")]);
}

#[test]
fn what_is_left_of_h_is_never_taken_for_solved() {
    let late = format!("steps,attacks\n{}3,2\n", "4,0\n".repeat(40_000));
    assert_read(
        &Selection::default(),
        &[
            (
                "steps,conflicts\n4,0\n3,1\n",
                "f:3: `1` under `conflicts` may mean that the trial is unsolved; if so add `--outcome conflicts=0`",
                "",
            ),
            (
                "steps,finalCost\n4,2\n3,1\n",
                "f:2: `2` under `finalCost` may mean",
                "",
            ),
            (
                "steps=4 h=0\nsteps=3 h=2\n",
                "f:2: `2` under `h` may mean",
                "",
            ),
            (&late, "f:40002: `2` under `attacks` may mean", ""),
            ("steps 4 no conflicts\nsteps 3 no conflicts\n", "/4, /3", ""),
            (
                "Solved in 4 steps at cost 0\nSolved in 3 steps at cost 5\n",
                "/4, /3",
                "",
            ),
            ("steps,h\n4,0\n3,0\n", "/4, /3", ""),
            ("steps,initial_h\n0,0\n3,5\n", "/0, /3", ""),
            ("steps,conflicts\n4,812\n3,77\n", "/4, /3", ""),
            ("steps,h,solved\n4,0,yes\n3,1,no\n", "/4, /3!", ""),
            (
                "h=7 to h=0 in 4 steps\nh=5 to h=0 in 3 steps\n",
                "/4, /3",
                "",
            ),
        ],
    );
    for (flag, expected) in [("h=0", "/4, /3!"), ("none", "/4, /3")] {
        let selection = Selection {
            outcome: Some(flag.into()),
            ..Selection::default()
        };
        let files = ["steps;h\n4;0,0\n3;2,0\n", "steps=4 h=0\nsteps=3 h=2\n"];
        assert_read(&selection, &files.map(|text| (text, expected, "")));
    }
}
