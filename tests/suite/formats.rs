//! Network files of each format, as other programs write them.

use std::io::Write;

use itertools::Itertools;
use netgrow::{Error, Measure, Network, ReadOptions, Sample, Silent};
use serde_json::{Map, Value};

use crate::support::{AsTyped, grown, read, stats};

/// Two triangles that share a node, with a path between them.
const EDGES: [[u32; 2]; 8] = [[1, 2], [2, 3], [1, 3], [3, 4], [4, 5], [3, 5], [5, 6], [2, 6]];
/// Its nodes, edges and triangles.
const GRAPH: [u64; 3] = [6, 8, 2];
const DEGREES: [u64; 9] = [1, 1, 2, 3, 30, 1, 1, 3, 12];

fn size(network: &Network) -> [u64; 3] {
    let measures = stats(network).measures.0;
    let triangles = measures.into_iter().find(|(measure, _)| *measure == Measure::Triangles);
    [network.node_count(), network.edge_count(), triangles.unwrap().1.unwrap() as u64]
}

/// A line for each edge, in which `{a}` and `{b}` are its ends and `{i}` counts the lines.
fn rows_of(edges: impl IntoIterator<Item = [u32; 2]>, row: &str) -> String {
    let line = |(i, [a, b]): (usize, [u32; 2])| {
        let values = [
            ("{a}", a as usize),
            ("{b}", b as usize),
            ("{i}", i),
            ("{weight}", 1 + i * i % 7),
            ("{time}", 1_600_000_000 + 20 * (i / 2)),
        ];
        values.iter().fold(format!("{row}\n"), |row, (key, n)| row.replace(key, &n.to_string()))
    };
    edges.into_iter().enumerate().map(line).collect()
}

fn table(header: &str, row: &str) -> String {
    format!("{header}{}", rows_of(EDGES, row))
}

/// A line for each of `DEGREES`, which `{a}` stands for.
fn degree_table(header: &str, row: &str) -> String {
    format!("{header}{}", rows_of(DEGREES.map(|degree| [degree as u32, 0]), row))
}

/// The adjacency matrix, with `label` before each row and `entry` for each edge.
fn matrix(header: &str, label: &str, delimiter: &str, entry: &str) -> String {
    let cell = |a, b| if EDGES.contains(&[a, b]) || EDGES.contains(&[b, a]) { entry } else { "0" };
    let row = |a: u32| {
        let cells = (1..=6).map(|b| cell(a, b)).join(delimiter);
        format!("{}{cells}\n", label.replace("{a}", &a.to_string()))
    };
    format!("{header}{}", (1..=6).map(row).join(""))
}

#[track_caller]
fn assert_size(name: &str, text: impl AsRef<[u8]>, expected: [u64; 3]) {
    let shown = String::from_utf8_lossy(&text.as_ref()[..text.as_ref().len().min(300)]);
    let network = read(name, &text).unwrap_or_else(|error| panic!("{error}\n{shown}"));
    assert_eq!(size(&network), expected, "{shown}");
}

fn sample(reading: &ReadOptions, text: &str) -> netgrow::Result<Sample> {
    reading.sample_from(text.as_bytes(), "-", &Silent)
}

/// The cause for which `stats` and `fit` both refuse a file.
#[track_caller]
fn refusal(text: &str) -> String {
    assert!(sample(&ReadOptions::default(), text).is_err(), "{text}");
    match read("-", text) {
        Err(Error::Input { cause, .. }) => cause.as_typed(),
        other => panic!("{:?}\n{text}", other.map(|network| size(&network))),
    }
}

fn reading(options: &str) -> ReadOptions {
    let mut reading = ReadOptions::default();
    let mut words = options.split(' ');
    while let Some(option) = words.next() {
        let mut value = || words.next().unwrap();
        match option {
            "--input-format" => reading.input_format = serde_json::from_value(value().into()).ok(),
            "--delimiter" => reading.delimiter = serde_json::from_value(value().into()).ok(),
            "--columns" => reading.columns = Some(value().into()),
            "--header" => reading.header = Some(value() == "yes"),
            "--no-comments" => reading.no_comments = true,
            _ => panic!("{option}"),
        }
    }
    reading
}

fn values(sample: netgrow::Result<Sample>) -> Vec<u64> {
    let Sample::Values(values) = sample.unwrap() else { panic!("it was read as a network") };
    let copies = |&(value, count): &(u64, u64)| std::iter::repeat_n(value, count as usize);
    values.counts().iter().flat_map(copies).collect()
}

#[test]
fn named_columns_are_the_edge() {
    for (header, row) in [
        ("time node1 node2\n", "10{i} {a} {b}"),
        ("id,node1,node2\n", "{i},{a},{b}"),
        ("kind,gene_a,gene_b\n", "x{weight},G{a},G{b}"),
        ("protein1 protein2 fusion coexpression score\n", "9606.P{a} 9606.P{b} 0 {weight} {i}"),
        ("#node1\tnode2\tnode1_string_id\tnode2_string_id\n", "G{a}\tG{b}\t1.P{a}\t1.P{b}"),
        (
            "#BioGRID Interaction ID\tEntrez Gene Interactor A\tEntrez Gene Interactor B\tThroughput\n",
            "90{i}\t50{a}\t50{b}\tLow Throughput",
        ),
        ("t i j\n", "{weight} {a} {b}"),
        ("id,from_user,to_user\n", "{i},{a},{b}"),
        ("# time source target\n", "{weight} {a} {b}"),
        ("year,person,friend\n", "{weight},{a},{b}"),
        ("Source,Target,Degree,Count\n", "{a},{b},{weight},1"),
    ] {
        let text = table(header, row);
        assert_size("-", &text, GRAPH);
        assert!(matches!(sample(&ReadOptions::default(), &text), Ok(Sample::Network(_))), "{text}");
    }
    assert_size("-", table("person,friend,age1,age2\n", "p{a},p{b},3{weight},4{weight}"), GRAPH);
    assert_size("-", table("#Person,Club,\n", "p{a},c{b},"), [10, 8, 0]);
    assert_size("-", table("#Person\tClub\n", "p{a}\tc{b}"), [10, 8, 0]);
}

/// Rows whose edge is known only by its values.
const UNNAMED: [&str; 15] = [
    "{a} {b} {i}",
    "{a} {b} {weight}",
    "{a} {b} {weight} {time}",
    "{a},{b},0.{weight},friend",
    "{a}\t{b}\t2020-01-0{weight}",
    "n{a} n{b} {weight} {i}",
    "n{a},n{b},kind{weight}",
    "{time}\t{a}\t{b}",
    "{time} {a} {b} 3A 3B",
    "2020-01-0{weight} 09:00,{a},{b}",
    "0.{i} n{a} n{b}",
    "{i},n{a},n{b}",
    "n{a}\tpp\tn{b}",
    "n{a} -> n{b}",
    "0704.{a}1 0704.{b}1 {weight}",
];

#[test]
fn the_pair_from_one_set_of_nodes_is_the_edge_at_any_size() {
    for row in UNNAMED {
        assert_size("-", table("", row), GRAPH);
    }
    // The rows that are compared are all of the first graph, and a small part of the second.
    for nodes in [300, 12_000] {
        let network = grown("ba --m 3", nodes, 1);
        let by_first = network.edges().map(|[a, b]| [b, a]).sorted().collect_vec();
        let by_arrival = network.edges().collect_vec();
        for (edges, row) in [by_first, by_arrival].iter().cartesian_product(UNNAMED) {
            match read("-", rows_of(edges.iter().copied(), row)) {
                Ok(found) => assert_eq!(
                    [found.node_count(), found.edge_count()],
                    [nodes, network.edge_count()],
                    "{row}"
                ),
                // A sample of a large network shows too little of what two numbered columns share.
                Err(error) => assert!(row.starts_with("{time}"), "{row}: {error}"),
            }
        }
    }
}

#[test]
fn two_sets_of_nodes_are_the_edge_before_weights_and_times() {
    for row in ["p{a} c{b} {weight}", "10{a},20{b},{weight},{time}", "{a}\tc{b}\t0.{weight}"] {
        assert_size("-", table("", row), [10, 8, 0]);
    }
}

#[test]
fn a_table_with_no_clear_edge_is_refused() {
    for (text, part) in [
        (table("", "p{a},c{b},role{weight}"), "--columns"),
        (table("", "{time} {a} 10{b}"), "--columns"),
        (table("", "{a} pd 10{b}"), "--columns"),
        (table("", "X{weight},A{a},10{a},A{b},10{b}"), "--columns"),
        (table("", "First{a} Last{a} First{b} Last{b} {}"), "quotes"),
        (table("", "({a}, 0) ({b}, 0) 1.5"), "bracket"),
        (
            table("\"SUID\",\"interaction\",\"name\"\n", "\"10{i}\",\"pp\",\"G{a} (pp) G{b}\""),
            "--columns",
        ),
        ("1 2 1 3 4 3 5 2\n2 3 3 4 5 5 6 6\n".into(), "one edge in each row"),
        ("1,1,2,3,30,1,1,3,12\n".into(), "one value"),
        ("1 1 2 3 9\n1 1 3 7 1\n1 2 7 1 1\n2 5 1 1 2\n".into(), "--columns"),
        ("1 0 0 1\n0 1 1 0\n1 1 0 0\n0 0 1 1\n1 0 1 0\n0 1 0 1\n".into(), "incidence"),
        (",a,b,c\na,0,x,1\nb,1,0,1\nc,1,1,0\n".into(), "adjacency matrix"),
        (",e1,e2,e3\np1,1,0,1\np2,0,1,1\np3,1,1,0\np4,1,0,0\np5,0,0,1\n".into(), "incidence"),
        (matrix(",x,y,z,u,v,w\n", "n{a},", ",", "1"), "two-mode"),
    ] {
        let cause = refusal(&text);
        assert!(cause.contains(part), "{cause}\n{text}");
    }
}

#[test]
fn following_the_advice_gives_the_right_graph() {
    let in_cells = "1\t2,3\n2\t1,3,6\n3\t2,1,4,5\n4\t3,5\n5\t4,3,6\n6\t5,2\n";
    let coffee = "ann,bob\nbob,cy\n% Arabica,bob\ncy,ann\n";
    let late_lone_node = format!("{}G9\n", table("", "G{a} pp G{b}").repeat(200));
    for (text, advice, options, expected) in [
        ("a;b;c\nb;c;d\nd;e;f\n", "", "--input-format adjlist", [6, 6, 1]),
        ("1 2 3\n2 3 4\n3 4 5\n4 5 1\n5 1 2\n", "", "--input-format adjlist", [5, 10, 10]),
        ("1 2 3\n2 3\n3 4\n4 1\n", "", "--input-format adjlist", [4, 5, 2]),
        ("1 2 3\n2 3\n3 4\n4 1\n", "adjlist or edges", "--input-format edges", [4, 4, 0]),
        ("a b c d e\nb f\ng h i\n", "", "--input-format adjlist", [9, 7, 0]),
        (&format!("node\tfriends\n{in_cells}"), "", "--input-format adjlist", GRAPH),
        (in_cells, "", "--input-format adjlist", GRAPH),
        ("a\t[b, c]\nb\t[c, d]\nc\t[d]\n", "", "--input-format adjlist", [4, 5, 2]),
        ("a pp b c\nb pp c d\nd pp e f\n", "", "--input-format sif", [6, 6, 1]),
        (&late_lone_node, "", "--input-format sif", [7, 8, 2]),
        ("ann\tbob\n% Arabica\tCafe Rio\n", "", "--no-comments", [4, 2, 0]),
        ("100 1 2\n101 2 3\n102 1 3\n", "--columns", "--columns 2,3", [3, 3, 1]),
        (coffee, "", "--no-comments", [4, 4, 1]),
        ("source,target\n# 1 Fan,dee\nann,bob\n", "", "--no-comments", [4, 2, 0]),
        ("#rust,bob\nann,bob\n", "", "--no-comments", [3, 2, 0]),
        (&table("", "1 {a} {b} 1"), "--columns", "--columns 2,3", GRAPH),
        (&table("", "{a} 2 {b}"), "--columns", "--columns 1,3", GRAPH),
        (&table("6 6 8\n", "{a} {b}"), "", "--header yes", GRAPH),
        (&table("6 6 8\n", "{a} {b} 1"), "", "--header yes", GRAPH),
        (&table("", "{i} {a} {b}"), "--columns", "--columns 2,3", GRAPH),
    ] {
        let cause = read("-", text).map(|network| size(&network)).expect_err(text).as_typed();
        let advice = if advice.is_empty() { options } else { advice };
        assert!(cause.contains(advice) && cause.contains("line"), "{cause}");
        let network = reading(options).network_from(text.as_bytes(), "-", &Silent);
        assert_eq!(size(&network.unwrap()), expected, "{text}");
    }
}

#[test]
fn a_gap_or_a_respelled_number_is_no_node_in_a_small_file() {
    for (text, part) in [
        ("1 2\n2 3\n3 NA\n3 1\n", "missing value"),
        ("1.0,2.0\n2.0,nan\n", "missing value"),
        ("\"a\",\"b\"\n\"b\",NA\n\"b\",\"c\"\n", "missing value"),
        ("1 2\n2.0 3\n3 1\n", "node 2 in another spelling"),
    ] {
        assert!(refusal(text).contains(part), "{text}");
    }
    assert_size("-", table("", "{a}.000e+00 {b}.000e+00"), GRAPH);
}

#[test]
fn totals_and_titles_are_no_nodes() {
    for (text, part) in [
        (table("", "{a},{b}") + "Total,34\n", "totals"),
        (table("id,node1,node2\n", "{i},{a},{b}") + "Total,21,34\n", "totals"),
        (degree_table("name,degree\n", "n{i},{a}") + "Total,54\n", "totals"),
        (table("", "{a},{b}") + "１,6\n", "other digits"),
        ("Who met whom\na,b,c\nb,c\nc\n".into(), "title"),
    ] {
        let cause = sample(&ReadOptions::default(), &text).expect_err(&text).as_typed();
        assert!(cause.contains(part), "{cause}");
    }
}

#[test]
fn plain_comments_among_labels_stay_comments() {
    for comment in ["# checked, and found right", "# n1,n6", "% the rest", "#"] {
        assert_size("-", format!("n1,n2\n{comment}\n{}", table("", "n{a},n{b}")), GRAPH);
    }
    assert_size("-", table("# time stamps removed\n", "{a} {b} {weight}"), GRAPH);
    assert_size("-", table("# degree correlated\n", "{a} {b}"), GRAPH);
}

#[test]
fn sif_is_read_under_any_name() {
    for name in ["a.sif", "a.txt", "-"] {
        assert_size(name, table("", "G{a}\tpp\tG{b}"), GRAPH);
        assert_size(name, table("G9\n", "G{a}\tpp\tG{b}"), [7, 8, 2]);
        assert_size(name, table("", "gene {a}\tbinds to\tgene {b}") + "G9\n", [7, 8, 2]);
        assert_size(name, "1 pp 2 3\n2 pd 3 6\n3 pp 4 5\n4 pp 5\n5 pd 6\n7\n", [7, 8, 2]);
    }
    assert_size("a.sif", table("", "T{a} pd G{b}"), [10, 8, 0]);
    assert_size("a.sif", table("source\tinteraction\ttarget\n", "G{a}\tpp\tG{b}"), GRAPH);
    assert!(read("a.sif", table("", "G{a} pp G{b} 0.5")).is_err());
}

#[test]
fn adjacency_lists_are_read_under_any_name() {
    let multiline =
        "1 2\n2 {}\n3 {'weight': 2}\n2 2\n3 {}\n6 {}\n3 2\n4 {}\n5 {}\n4 1\n5 {}\n5 1\n6 {}\n6 0\n";
    for (name, text) in ["a.adjlist", "-"].into_iter().cartesian_product([
        "1 2 3\n2 3 6\n3 4 5\n4 5\n5 6\n6\n",
        "a,b,c\nb,c,f\nc,d,e\nd,e\ne,f\nf\n",
        "a 1,b,c\nb,c,f\nc,d 1,e\nd 1,e\ne,f\nf\n",
        "1: 2 3\n2: 1 3 6\n3: 1 2 4 5\n4: 3 5\n5: 3 4 6\n6: 2 5\n",
        "1: 2, 3\n2: 3, 6\n3: 4, 5\n4: 5\n5: 6\n6:\n",
        "#a.py\n# GMT Mon Jan  4 09:00:00 2027\n# \n1 2 3\n2 3 6\n3 4 5\n5 4 6\n",
        multiline,
    ]) {
        assert_size(name, text, GRAPH);
    }
    assert!(refusal(&multiline.replace("4 1\n", "4 2\n")).contains("fewer follow"));
}

#[test]
fn adjacency_matrices_are_read_with_any_labels() {
    for text in [
        matrix("", "", ",", "1"),
        matrix("", "", " ", "2.500000000000000000e-01"),
        matrix("", "", ";", "0,5"),
        matrix("", "n{a}\t", "\t", "3"),
        matrix("n1,n2,n3,n4,n5,n6\n", "", ",", "1"),
        matrix("0,1,2,3,4,5\n", "", ",", "1.0"),
        matrix(",1,2,3,4,5,6\n", "{a},", ",", "7"),
        matrix("Who met whom\nname;n1;n2;n3;n4;n5;n6\n", "n{a};", ";", "1"),
        matrix("\"\",\"V1\",\"V2\",\"V3\",\"V4\",\"V5\",\"V6\"\n", "\"{a}\",", ",", "1"),
        matrix("\"X1\" \"X2\" \"X3\" \"X4\" \"X5\" \"X6\"\n", "\"{a}\" ", " ", "TRUE"),
    ] {
        assert_size("-", text, GRAPH);
    }
    assert_size("-", "0 1 1\n1 0 1\n1 1 0\n", [3, 3, 1]);
    assert_size("-", "0 2 0\n0 0 3\n1 0 0\n", [3, 3, 1]);
    assert_size("-", "0 2 3 1\n4 0 3 2\n1 5 0 2\n1 2 3 0\n", [4, 6, 4]);
    assert_size("-", ",c,a,b\na,1,0,0\nb,1,0,0\nc,0,0,0\n", [3, 2, 0]);
    let ring = |a: usize| (0..1200).map(|b| if b == (a + 1) % 1200 { "1" } else { "0" }).join(" ");
    assert_size("-", (0..1200).map(ring).join("\n"), [1200, 1200, 0]);
    assert!(refusal(&(0..1100).map(ring).join("\n")).contains("square"));
}

#[test]
fn metis_is_known_by_its_counts() {
    assert_size("-", "4 6\n2 3 4\n1 3 4\n1 2 4\n1 2 3\n", [4, 6, 4]);
    assert_size("-", "6 8\n2 3\n1 3 6\n1 2 4 5\n3 5\n3 4 6\n2 5\n", GRAPH);
}

#[test]
fn konect_declares_its_nodes_and_its_sides() {
    assert_size("-", "% sym unweighted\n% 3 5 5\n1 2\n2 3\n3 1\n", [5, 3, 1]);
    assert_size("-", table("% asym positive\n% 9 7 7\n", "{a} {b} {weight} {time}"), GRAPH);
    assert_size("-", table("% bip unweighted\n% 8 5 6\n", "{a} {b}"), [10, 8, 0]);
    assert_size("-", "% bip posweighted\n1 1 4\n1 2 5\n2 1 3\n", [4, 3, 0]);
}

#[test]
fn pajek_is_read_in_its_variants() {
    let network = table("*Vertices 6\n1 \"v 1\"\n*Edges\n", "{a} {b} 1");
    for text in [
        format!("The club, in 2020\n{network}"),
        format!("*Network \"club\"\n*Description \"who met\"\n*Date \"1/1/2020\"\n{network}"),
        format!("*Partition kinds\n*Vertices 6\n1\n1\n1\n2\n2\n2\n*Network club\n{network}"),
        format!("*Vector size\n*Vertices 6\n1\n1\n1\n2\n2\n2\n{network}"),
        table("*Vertices 6\n*Arcs\n", "2: {a} {b}"),
        table("*Vertices 6\n*Arcslist\n", "{a} -{b}"),
    ] {
        assert_size("-", text, GRAPH);
    }
    assert_size("-", "*Vertices 3\n0 a\n1 b\n2 c\n*Links\n0 1\n1 2\n", [3, 2, 0]);
}

#[test]
fn gexf_is_read_with_its_labels() {
    let node =
        |id| format!("<node id='{id}' label='n{id}'><attvalues/><viz:size value='1'/></node>");
    let text = format!(
        "<?xml version='1.0'?>\n<gexf xmlns:viz='v'><meta/><graph><nodes>{}</nodes><edges>{}</edges></graph></gexf>",
        (1..=7).map(node).join("\n"),
        table("", "<edge id='{i}' source='{a}' target='{b}'/>")
    );
    let network = read("-", text).unwrap();
    assert_eq!((size(&network), network.label(6)), ([7, 8, 2], "n7".into()));
}

#[test]
fn xml_that_is_not_in_its_declared_encoding_is_refused() {
    let text = b"<?xml version='1.0' encoding='UTF-8'?><graphml><graph><node id='\xe9'/><node id='\xe8'/></graph></graphml>";
    assert!(matches!(read("-", text), Err(Error::Input { .. })));
}

#[test]
fn other_formats_are_refused_by_name() {
    let many_nodes = (1..20_000).map(|node| format!("{node} n{node}\n")).join("");
    for (text, name) in [
        ("DL\nN=3\nFORMAT = FULLMATRIX\nDATA:\n0 1 1\n1 0 1\n1 1 0\n".into(), "DL"),
        (table("dl, n=6, format = edgelist1\ndata:\n", "{a} {b} 1"), "DL"),
        (table("graph G {\n", "n{a} -- n{b};") + "}", "DOT"),
        (table("/* by igraph */\nstrict digraph\n{ graph [a=1];\n", "{a} -> {b}") + "}", "DOT"),
        (table("nodedef>name VARCHAR,label VARCHAR\n1,a\nedgedef>node1,node2\n", "{a},{b}"), "GDF"),
        ("# a\nb 1\nc 2\n".into(), "LGL"),
        ("# 1\n2 5\n3 1\n# 2\n3 4\n".into(), "LGL"),
        ("# a\nb\nc\n# b\nc\n".into(), "LGL"),
        ("1 Ann\n2 Bob\n3 Cy\n#\n1 2\n2 3\n".into(), "TGF"),
        (many_nodes + "#\n1 2\n", "TGF"),
        (table("c small\np edge 6 8\n", "e {a} {b}"), "DIMACS"),
        (table("p sp 6 8\n", "a {a} {b} {weight}"), "DIMACS"),
        ("#header\nLEDA.GRAPH\nvoid\nvoid\n-2\n2\n|{}|\n|{}|\n1\n1 2 0 |{}|\n".into(), "LEDA"),
    ] {
        let cause = refusal(&text);
        assert!(cause.contains(name), "{cause}");
    }
    for lookalike in ["DL N\nN AA\n", "graph tree\ntree path\n", "# edges\n1 2\n2 3\n"] {
        assert_size("-", lookalike, [3, 2, 0]);
    }
}

#[test]
fn zeros_after_gzip_are_padding() {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(table("", "{a} {b}").as_bytes()).unwrap();
    let member = encoder.finish().unwrap();
    assert_size("-", [&member[..], &[0; 100_000]].concat(), GRAPH);
    assert!(read("-", [&member[..], b"\0\0 and then something else"].concat()).is_err());
}

#[test]
fn arrays_of_every_integer_type_keep_their_numbers() {
    for (order, sign, bytes) in itertools::iproduct!(['<', '>'], ['i', 'u'], [1, 2, 4, 8]) {
        let header = format!(
            "{{'descr': '{order}{sign}{bytes}', 'fortran_order': False, 'shape': (1, 2), }}"
        );
        // The second number has only its highest bit set.
        let numbers = [3u64, 1 << (8 * bytes - 1)].map(|number| match order {
            '<' => number.to_le_bytes()[..bytes].to_vec(),
            _ => number.to_be_bytes()[8 - bytes..].to_vec(),
        });
        let start = [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes()];
        let network = read("-", [start.concat(), numbers.concat()].concat()).unwrap();
        let high = format!("{}{}", if sign == 'i' { "-" } else { "" }, 1u64 << (8 * bytes - 1));
        assert_eq!([network.label(0), network.label(1)], ["3".into(), high]);
    }
}

#[test]
fn fit_reads_the_degrees_of_a_table_of_nodes() {
    for (header, row) in [
        ("name,degree\n", "n{i},{a}"),
        ("degree,remark\n", "{a},checked"),
        ("node,degree\n", "{i},{a}"),
        ("node k\n", "{i} {a}"),
        ("#node\tidentifier\tnode_degree\n", "G{i}\t1.P{i}\t{a}"),
        ("Id,Label,indegree,outdegree,Degree,pagerank\n", "{i},n{i},1,{weight},{a},0.{i}"),
    ] {
        let text = degree_table(header, row);
        let found = values(sample(&ReadOptions::default(), &text));
        assert!(found.into_iter().eq(DEGREES.into_iter().sorted()), "{text}");
        assert!(read("-", &text).unwrap_err().as_typed().contains("table of nodes"), "{text}");
    }
}

#[test]
fn following_the_advice_gives_the_right_values() {
    let counted = |row| rows_of([[1, 4], [2, 1], [3, 2], [12, 1], [30, 1]], row);
    for (text, options) in [
        (degree_table("", "n{i},{a}"), "--columns 2"),
        (degree_table("", "{i} {a}"), "--columns 2"),
        (degree_table("name,indegree,outdegree\n", "n{i},{a},1"), "--columns"),
        (counted("{a} {b}"), "--input-format histogram"),
        (counted("     {b} {a}"), "--input-format histogram --columns 2,1"),
        (
            format!("degree,how many\n{}", counted("{a},{b}")),
            "--input-format histogram --columns 1,2",
        ),
    ] {
        let cause = sample(&ReadOptions::default(), &text).expect_err(&text).as_typed();
        assert!(cause.contains(options), "{cause}");
        let options = if options == "--columns" { "--columns indegree" } else { options };
        let found = values(sample(&reading(options), &text));
        assert!(found.into_iter().eq(DEGREES.into_iter().sorted()), "{text}");
    }
}

/// The folder `inputs` beside the public networks lists its files' values in `expected.json`.
#[test]
fn every_listed_input_is_right_or_refused_where_that_is_allowed() {
    let Some(folder) = crate::public_data::folder().map(|data| data.join("../inputs")) else {
        return;
    };
    let Ok(list) = std::fs::read_to_string(folder.join("expected.json")) else {
        let _ = writeln!(std::io::stderr(), "SKIPPED a test: there is no {}", folder.display());
        return;
    };
    let cases: Map<String, Value> = serde_json::from_str(&list).unwrap();
    for ((file, case), from_stdin) in cases.iter().cartesian_product([false, true]) {
        let bytes = std::fs::read(folder.join(file)).unwrap();
        let name = if from_stdin { "-" } else { file };
        let right = |key: &str| case["right"][key].as_u64().unwrap();
        let outcome = match case["command"].as_str() {
            Some("stats") => read(name, bytes).map(|network| {
                assert_eq!(size(&network), ["nodes", "edges", "triangles"].map(right), "{file}");
            }),
            _ => ReadOptions::default().sample_from(&bytes[..], name, &Silent).map(|sample| {
                let found = values(Ok(sample));
                let summary = [found.len() as u64, *found.last().unwrap()];
                assert_eq!(summary, ["values", "max"].map(right), "{file}");
            }),
        };
        assert!(outcome.is_ok() || case["may_refuse"] == true, "{file}: {outcome:?}");
    }
}
