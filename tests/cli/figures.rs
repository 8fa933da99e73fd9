//! What the SVG files of `report --figures` show.

use std::collections::{BTreeMap, BTreeSet};

use svg::parser::Event;

use crate::common::{Sandbox, files};
use crate::comparing::{on_instances, trials};

/// The figures of these rows, by their names less `.svg`, and the page.
fn draw(csv: &str, flags: &str) -> (BTreeMap<String, String>, String) {
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", csv);
    let page = sandbox.ok(&format!("report t.csv --format html --figures f {flags}"));
    let figures = files(&sandbox.path("f")).into_iter().map(|(path, bytes)| {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        (name, String::from_utf8(bytes).unwrap())
    });
    (figures.collect(), page)
}

/// Each text that is shown, with the colour of the last thing drawn before it. In a legend, that is
/// the colour of its series.
fn texts(svg: &str) -> BTreeMap<String, String> {
    let (mut texts, mut colour, mut tag) = (BTreeMap::new(), String::new(), "");
    for event in svg::read(svg).unwrap() {
        match event {
            Event::Tag(name, _, attributes) => {
                tag = name;
                if let Some(stroke) = attributes.get("stroke").filter(|_| name == "g") {
                    colour = stroke.to_string();
                }
            }
            Event::Text(text) if tag == "text" => {
                texts.insert(text.to_owned(), colour.clone());
            }
            Event::Error(error) => panic!("{error}"),
            _ => {}
        }
    }
    texts
}

/// Searches at two sizes. Their order by cost at one is the reverse of that at the other.
fn sweep(names: &[String]) -> String {
    let mut cases = Vec::new();
    for (at, name) in (1..).zip(names) {
        cases.push((format!("{name}+n=8"), 100 * at));
        cases.push((format!("{name}+n=16"), 10_000 - 100 * at));
    }
    trials(&Vec::from_iter(cases.iter().map(|it| (&*it.0, it.1, 30))))
}

#[test]
fn eight_searches_share_one_figure_and_each_keeps_its_colour() {
    let names = Vec::from_iter((1..=8).map(|at| format!("s{at}")));
    let (figures, page) = draw(&sweep(&names), "");
    let all = texts(&figures["cost-by-n_cases"]);
    let colours = BTreeSet::from_iter(names.iter().map(|name| &all[name]));
    assert_eq!(colours.len(), 8);
    assert!(page.contains(&figures["cost-by-n_cases"]));
    for name in &names {
        for n in [8, 16] {
            let rivals = texts(&figures[&format!("run-lengths_an_unknown_problem+n={n}")]);
            let own = texts(&figures[&format!("run-lengths_{name}+n={n}")]);
            assert_eq!([&rivals[name], &own["measured"]], [&all[name]; 2]);
            // In a ranking, its mark is the first thing with a tooltip after its colour.
            let ranking = &figures[&format!("ranking_an_unknown_problem+n={n}")];
            let (before, _) = ranking.split_once(&format!("<title>{name}: ")).unwrap();
            assert!(before.rsplit("<g ").next().unwrap().contains(&all[name]));
        }
        // Earlier releases wrote this file, so it stays, but the page does without it.
        assert!(!page.contains(&figures[&format!("cost-by-n_{name}")]));
    }
}

#[test]
fn of_many_lines_the_figure_of_all_has_every_algorithm() {
    let names = Vec::from_iter((0..20).map(|at| format!("s{}+k={}", at / 4, at % 4)));
    let (figures, _) = draw(&(sweep(&names) + "once+n=8,1,50\n"), "");
    let svg = &figures["cost-by-n_cases"];
    assert!(svg.contains("8 of 21 lines"));
    let shown = texts(svg);
    for algorithm in ["s0+", "s1+", "s2+", "s3+", "s4+", "once"] {
        assert!(
            shown.keys().any(|text| text.starts_with(algorithm)),
            "{algorithm}"
        );
    }
}

#[test]
fn only_an_interval_that_leaves_the_axis_has_an_arrow() {
    let ranking = |more: &str| {
        let csv = trials(&[("a", 1000, 40), ("b", 2000, 40)]) + more;
        let (figures, _) = draw(&csv, "");
        let svg = &figures["ranking_an_unknown_problem"];
        (
            svg.contains("class=\"arrow\""),
            svg.contains("beyond the axis"),
        )
    };
    assert_eq!(ranking(""), (false, false));
    assert_eq!(ranking("c,1,10\nc,1,9000\n"), (true, true));
}

#[test]
fn long_names_keep_what_sets_them_apart() {
    let same = "a-long-setting-that-all-the-cases-have=1+another-one-that-is-just-as-long=2";
    let names = ["low", "high"].map(|heat| format!("search+{same}+heat={heat}+z{same}"));
    let (figures, _) = draw(&trials(&[(&names[0], 100, 40), (&names[1], 900, 40)]), "");
    for kind in ["ranking", "run-lengths"] {
        let shown = texts(&figures[&format!("{kind}_an_unknown_problem")]);
        for heat in ["heat=low", "heat=high"] {
            let name = shown.keys().find(|text| text.contains(heat)).unwrap();
            assert!(name.contains('…') && name.chars().count() < 70, "{name}");
        }
    }
}

#[test]
fn no_figure_has_a_character_that_xml_forbids() {
    let odd = "a\u{1}\u{fffe}\u{ffff}";
    let csv = on_instances().replace("a+", &format!("{odd}+"));
    let (over_instances, _) = draw(&csv.replace("=i", &format!("={odd}")), "--cost seconds");
    let csv = sweep(&[format!("{odd}+{odd}=1"), format!("{odd}+{odd}=2")]);
    let (over_sizes, _) = draw(&csv, "");
    for (name, svg) in over_instances.iter().chain(&over_sizes) {
        let is_forbidden = |c| matches!(c, '\0'..='\t' | '\u{b}'..' ' | '\u{fffe}' | '\u{ffff}');
        assert!(!svg.contains(is_forbidden), "{name}");
        assert!(svg.contains("\\u{ffff}"), "{name}");
    }
}

#[test]
fn a_point_names_its_instance_and_its_cost() {
    let (figures, _) = draw(&on_instances(), "--cost seconds");
    let cactus = &figures["cactus_40_instances+max_seconds=10"];
    assert!(cactus.contains("<title>i15: 2 seconds</title>"), "{cactus}");
    let scatter = &figures["scatter_b_40_instances+max_seconds=10"];
    assert!(scatter.contains("<title>i15: 4 for b, 2 for a</title>"));
    // The limit stopped b on the last three, which makes them stand out.
    assert!(texts(scatter).contains_key("i38"));
}

#[test]
fn par2_is_named_only_where_there_is_a_time_limit() {
    let says_par2 = |csv: &str| {
        let (figures, _) = draw(csv, "--cost seconds");
        figures.values().any(|svg| svg.contains("PAR-2"))
    };
    assert!(says_par2(&on_instances()));
    assert!(!says_par2(&on_instances().replace("+max_seconds=10", "")));
}
