use super::read;
use crate::algorithm::Form;
use crate::import::read_solutions;

/// Each solution's cells, or its line and what is wrong with its form; and the stated count.
fn found(form: Form, text: &str) -> (Vec<Result<Vec<u32>, String>>, Option<u64>) {
    let mut found = Vec::new();
    let (count, _) = read(text.as_bytes(), |text, notes| {
        read_solutions(text, (form, None), None, notes, &mut |printed| {
            let cells = printed.cells.map(|(_, cells)| cells);
            found.push(cells.map_err(|cause| format!("{}: {cause}", printed.line)));
            Ok(())
        })
    });
    (found, count.unwrap())
}

#[test]
fn squares_are_read_in_every_usual_form() {
    let square = Ok(vec![2, 7, 6, 9, 5, 1, 4, 3, 8]);
    for text in [
        "2 7 6\n9 5 1\n4 3 8\n",
        "2,7,6\r\n\r\n9,5,1\r\n\r\n4,3,8\r\n\r\n",
        "Solution: 1\n  2   7   6\n  9   5   1\n  4   3   8\n\n",
        "Found after 45,360 tries:\n[[2, 7, 6],\n [9, 5, 1],\n [4, 3, 8]]\nTries: 45360\n",
        "+---+---+---+\n| 2 | 7 | 6 |\n+---+---+---+\n| 9 | 5 | 1 |\n+---+---+---+\n| 4 | 3 | 8 |\n",
        "Solution\n2\t7\t6\n9\t5\t1\n4\t3\t8.0\n",
        "[[2, 7, 6], [9, 5, 1], [4, 3, 8]] after 4100 tries\n",
        "Square 1 (45,360 tries)\n2 7 6 / 9 5 1 / 4 3 8\n",
        "Square 1: [2, 7, 6, 9, 5, 1, 4, 3, 8]\n",
        "[\n  2, 7, 6, 9, 5,\n  1, 4, 3, 8\n]\n",
        "[\n [\n  2,\n  7,\n  6\n ],\n [\n  9,\n  5,\n  1\n ],\n [\n  4,\n  3,\n  8\n ]\n]\n",
        "[2 7 6\n 9 5 1\n 4 3 8]\n",
        "Try 12\n276\n951\n438\n",
        "276951438\n",
        "2][7][6\n9][5][1\n4][3][8\n",
        "(15, 15, 15, 15, 15, 15, 15, 15)\n2 7 6\n9 5 1\n4 3 8\n",
        "2 7 6\n9 5 1\n4 3 8\nRow sums: [15, 15, 15]\n15 15\n",
        "2 7 6 15\n9 5 1 15\n4 3 8 15\n",
        "2 7 6 | 15\n9 5 1 | 15\n4 3 8 | 15\n--------\n15 15 15\n",
        "2 7 6 (15)\n\n9 5 1 (15)\n\n4 3 8 (15)\n\n",
        "2 7 6 = 15\n9 5 1 = 15\n4 3 8 = 15\n",
        "2, 7, 6 -> 15\n9, 5, 1 -> 15\n4, 3, 8 -> 15\n",
        "2 7 6 (sum: 15)\n9 5 1 (sum: 15)\n4 3 8 (sum: 15)\n",
        // Beside spaced cells, a number is no row.
        "120\n453\n771\n2 7 6\n9 5 1\n4 3 8\n",
    ] {
        let twice = found(Form::Square, &text.repeat(2));
        assert_eq!(twice, (vec![square.clone(); 2], None), "{text:?}");
    }
    for text in [
        "index,c1,c2,c3,c4,c5,c6,c7,c8,c9\n1,2,7,6,9,5,1,4,3,8\n",
        "Title\nC9;C8;C7;C6;C5;C4;C3;C2;C1\n8;3;4;1;5;9;6;7;2\n",
        "trial,outcome,solution\n0,max_tries,\n1,solved,2 7 6 9 5 1 4 3 8\n",
    ] {
        assert_eq!(
            found(Form::Square, text).0,
            std::slice::from_ref(&square),
            "{text:?}"
        );
    }
}

#[test]
fn boards_are_read_in_every_usual_form() {
    for text in [
        "0,0,1,0\n1,0,0,0\n0,0,0,1\n0,1,0,0\n",
        "0010\n1000\n0001\n0100\n",
        ". . Q .\nQ . . .\n. . . Q\n. Q . .\n",
        "0][0][1][0\n1][0][0][0\n0][0][0][1\n0][1][0][0\n",
        "--Q-\nQ---\n---Q\n-Q--\n",
        "1,3,0,2\n",
        "(2 4 1 3)\n",
        "7) [1, 3, 0, 2] h: 0\n",
        "h=0 1 3 0 2 (5 steps)\n",
        "run,q0,q1,q2,q3,h\n7,1,3,0,2,0\n",
        "7. 1 3 0 2 score = 6\n",
        "([1, 3, 0, 2], 0, (5, 1))\n",
        "{'start': [0, 0, 2, 2], 'board': [1, 3, 0, 2], 'steps': 4}\n",
        "{2: 0, 0: 1, 3: 2, 1: 3}\n",
        "[(1, 2), (2, 4), (3, 1), (4, 3)]\n",
        "[[0, 0, 1, 0], [1, 0, 0, 0], [0, 0, 0, 1], [0, 1, 0, 0]]\n",
        "[\"..Q.\", \"Q...\", \"...Q\", \".Q..\"]\n",
        "[['_', '_', 'Q', '_'],\n ['Q', '_', '_', '_'],\n ['_', '_', '_', 'Q'],\n ['_', 'Q', '_', '_']]\n",
        "who;final board;h\nAnn;1 3 0 2;0\n",
        "Ann,7,\"1,3,0,2\",0\n",
        "h = 1\n1 3 0 3\nSetting new current state\nh = 0\n1 3 0 2\nSolution found\n",
        "Current h: 1\n1 3 0 3\nLower neighbours: 1\nSolution found:\n1 3 0 2\nRestarts: 0\n",
        "index,c1,c2,c3,c4\n1,1,3,0,2\n",
        "best = [1 3\n 0 2]\n",
        "{\n \"rows\": [\n  1,\n  3,\n  0,\n  2\n ]\n}\n",
        "[\n 0, 0, 1, 0, 1, 0,\n 0, 0, 0, 0, 0, 1,\n 0, 1, 0, 0\n]\n",
        "[0 0 1 0\n 1 0 0 0\n 0 0 0 1\n 0 1 0 0]\n",
        "Found one (\n1 3 0 2\n",
        "[ ][ ][Q][ ]\n[Q][ ][ ][ ]\n[ ][ ][ ][Q]\n[ ][Q][ ][ ]\n",
        "+-------+\n| | |Q| |\n|Q| | | |\n| | | | |\n| | | |Q|\n| |Q| | |\n+-------+\n",
        "[[' ', ' ', 'Q', ' '], ['Q', ' ', ' ', ' '], [' ', ' ', ' ', 'Q'], [' ', 'Q', ' ', ' ']]\n",
        "  0 1 2 3\n0 . . Q .\n1 Q . . .\n2 . . . Q\n3 . Q . .\n",
        "4 | | |Q| |\n3 |Q| | | |\n2 | | | |Q|\n1 | |Q| | |\n   1 2 3 4\n",
        "|.| |.| |Q| |.|\n|Q| |.| |.| |.|\n|.| |.| |.| |Q|\n|.| |Q| |.| |.|\n",
        "0010\n1000\n0001\n0100\nTries:\n4536\n",
        "0 0 Q 0\nQ 0 0 0\n0 0 0 Q\n0 Q 0 0\n",
    ] {
        assert_eq!(
            found(Form::Board, text).0,
            [Ok(vec![1, 3, 0, 2])],
            "{text:?}"
        );
    }
}

#[test]
fn a_wrapped_list_is_one_solution_and_whole_lines_in_brackets_are_several() {
    let eight = Ok(vec![3, 1, 6, 2, 5, 7, 4, 0]);
    for text in [
        "[\n 3, 1, 6, 2,\n 5, 7, 4, 0\n]\n",
        "[3 1 6 2\n\n 5 7 4 0]\n",
        "31625740\n",
    ] {
        assert_eq!(
            found(Form::Board, text).0,
            std::slice::from_ref(&eight),
            "{text:?}"
        );
    }
    let both = [Ok(vec![1, 3, 0, 2]), Ok(vec![2, 0, 3, 1])];
    for text in [
        "[\n1 3 0 2\n2 0 3 1\n]\n",
        "[\n[1, 3, 0, 2],\n[2, 0,\n 3, 1]\n]\n",
        "{\n1,3,0,2,\n2,0,3,1,\n}\n",
        "1302\n2031\n2\n",
    ] {
        assert_eq!(found(Form::Board, text).0, both, "{text:?}");
    }
}

#[test]
fn a_list_that_counts_up_is_a_heading_only_over_numbered_rows() {
    let text = "0 1 2 3\n. . Q .\nQ . . .\n. . . Q\n. Q . .\n";
    assert_eq!(
        found(Form::Board, text).0,
        [Ok(vec![0, 1, 2, 3]), Ok(vec![1, 3, 0, 2])]
    );
}

#[test]
fn one_row_that_ends_in_its_sum_keeps_its_last_cell() {
    let text = "1 2 3 6\n4 5 7 8\n9 10 11 12\n13 14 15 16\n";
    let cells = [1, 2, 3, 6, 4, 5].into_iter().chain(7..=16);
    assert_eq!(found(Form::Square, text).0, [Ok(cells.collect())]);
}

#[test]
fn a_last_number_is_the_count() {
    assert_eq!(found(Form::Square, "2 7 6\n9 5 1\n4 3 8\n\n1\n").1, Some(1));
    assert_eq!(
        found(Form::Square, "Solution: 1\n  1\n\n1\n"),
        (vec![Ok(vec![1])], Some(1))
    );
    assert_eq!(
        found(Form::Board, "Solution: 1\n1\n\n1\n"),
        (vec![Ok(vec![0])], Some(1))
    );
    assert_eq!(found(Form::Board, "0\n"), (vec![], Some(0)));
}

#[test]
fn a_misshapen_grid_is_named_and_spoils_no_other() {
    for (text, fault) in [
        (
            "2 7 6\n9 5 1\n\n",
            "1: it has 3 columns, but its rows number 2",
        ),
        ("2 7 6\n9 5\n4 3 8\n", "1: line 2 has 2 numbers, not 3"),
        ("2 7 6 9 5 1 4 3\n", "1: its 8 numbers do not fill a square"),
        (
            "2 7 6 9 x 1 4 3 8\n",
            "1: `x` is not a whole number from 0 up",
        ),
        (
            "2 7 6\n9 x 1\n4 3 8\n",
            "1: `x` is not a whole number from 0 up",
        ),
        (
            "2 7 6\n9 5 1\n4 -3 8\n",
            "1: `-3` is not a whole number from 0 up",
        ),
    ] {
        let (found, _) = found(Form::Square, &format!("{text}8 1 6\n3 5 7\n4 9 2\n"));
        assert_eq!(
            found,
            [Err(fault.into()), Ok(vec![8, 1, 6, 3, 5, 7, 4, 9, 2])]
        );
    }
    let (boards, _) = found(Form::Board, "1 0 0 0\n1 0 0 0\n0 0 0 1\n0 1 0 0\n");
    assert_eq!(boards, [Err("1: column 0 has 2 queens, not 1".into())]);
}

#[test]
fn a_list_of_lists_holds_many_and_two_columns_of_lists_need_a_choice() {
    let both = [Ok(vec![1, 3, 0, 2]), Ok(vec![2, 0, 3, 1])];
    assert_eq!(found(Form::Board, "[[1, 3, 0, 2], [2, 0, 3, 1]]\n").0, both);
    let chosen = |column| {
        let mut cells = Vec::new();
        let (result, _) = read(
            b"first board,last board\n0 0 2 2,1 3 0 2\n",
            |text, notes| {
                read_solutions(text, (Form::Board, None), column, notes, &mut |printed| {
                    cells.push(printed.cells);
                    Ok(())
                })
            },
        );
        result.map(|_| cells)
    };
    assert!(
        chosen(None)
            .unwrap_err()
            .ends_with("choose one with --column")
    );
    assert_eq!(
        chosen(Some("Last board")),
        Ok(vec![Ok((4, vec![1, 3, 0, 2]))])
    );
}
