//! Files as people save them give the clean graph, and broken ones say where and why.

use std::collections::BTreeSet;
use std::io::Write;

use itertools::Itertools;
use netgrow::{Delimiter, Error, InputFormat, Network, ReadOptions, Sample, Silent};
use proptest::prelude::*;

use crate::support::{AsTyped, read, seeded};

type Labelled = BTreeSet<BTreeSet<String>>;

fn labelled(network: &Network) -> Labelled {
    network.edges().map(|edge| edge.map(|node| network.label(node)).into()).collect()
}

/// From `a-b b-c`, with `_` for a space.
fn edges(text: &str) -> Labelled {
    text.split(' ')
        .map(|edge| edge.split('-').map(|label| label.replace('_', " ")).collect())
        .collect()
}

#[track_caller]
fn assert_reads(text: impl AsRef<[u8]>, expected: &str) {
    let shown = String::from_utf8_lossy(text.as_ref());
    let network = read("file", &text).unwrap_or_else(|error| panic!("{shown:?}: {error}"));
    let nodes = edges(expected).into_iter().flatten().unique().count() as u64;
    assert_eq!((labelled(&network), network.node_count()), (edges(expected), nodes), "{shown:?}");
}

#[track_caller]
fn assert_refused(name: &str, text: impl AsRef<[u8]>, at: Option<u64>, part: &str) {
    let shown = String::from_utf8_lossy(&text.as_ref()[..text.as_ref().len().min(200)]);
    match read(name, &text) {
        Err(Error::Input { line, cause, .. }) => {
            assert!(
                line == at && cause.as_typed().contains(part),
                "{shown:?}: line {line:?}, {cause}"
            )
        }
        other => panic!("{shown:?}: {:?}", other.map(|network| labelled(&network))),
    }
}

#[test]
fn numbered_edge_lists_in_every_habit_are_the_same_graph() {
    for text in [
        "1 2\n2 5\n5 1\n5 9\n",
        "1\t2\r\n2\t5\r\n5\t1\r\n5\t9",
        "1,2\r2,5\r5,1\r5,9\r",
        "1;2\r\r\n2;5\r\r\n5;1\r\r\n5;9\r\r\n",
        "1|2\n2|5\n5|1\n5|9\n",
        "  1   2  \n2\t5\n\n\n5 \t 1\n5 9 # last\n",
        "1\t\t2\n2\t\t5\n5\t\t1\n5\t\t9\n",
        "1, 2\n2 ,5\n5,\t1\n5,9 # last\n",
        "1,\t2\n2,\t5\n5,\t1\n5,\t9\n",
        "\u{feff}# a comment, with commas; and more\n% another\n// a third\n1 2\n#3 4\n2 5\n5 1\n5 9\n",
        "sep=;\nSOURCE;TARGET\n1;2\n2;5\n;\n5;1\n5;9\n",
        "My network,\nExported,2027-01-02\n,\nSource,Target\n1,2\n2,5\n5,1\n5,9\n",
        "Links from A to B\n\nsource target\n1 2\n2 5\n5 1\n5 9\n",
        "Karate club\nfrom to\n1 2\n2 5\n5 1\n5 9\n",
        "A small network of friends\n1 2\n2 5\n5 1\n5 9\n",
        "Source Node  Target Node\n1 2\n2 5\n5 1\n5 9\n",
        "person,friend\n1,2\n2,5\n5,1\n5,9\n",
        ",source,target\n0,1,2\n1,2,5\n2,5,1\n3,5,9\n",
        ",0,1\n0,1,2\n1,2,5\n2,5,1\n3,5,9\n",
        "\ta\tb\n4\t1\t2\n7\t2\t5\n8\t5\t1\n9\t5\t9\n",
        "Unnamed: 0,x,y\n0,1,2\n1,2,5\n2,5,1\n3,5,9\n",
        "\"\",\"V1\",\"V2\"\n\"1\",1,2\n\"2\",2,5\n\"3\",5,1\n\"4\",5,9\n",
        "\"V1\" \"V2\"\n\"1\" 1 2\n\"2\" 2 5\n\"3\" 5 1\n\"4\" 5 9\n",
        "from to\n1 1 2\n2 2 5\n3 5 1\n4 5 9\n",
        "source target\n1 2 0.5\n2 5 0.1\n5 1 3\n5 9 1\n",
        "Id,Weight,Target,Source\n0,7,2,1\n1,7,5,2\n2,,1,5\n3,7,9,5\n",
        ",,\n,1,2\n,2,5\n,5,1\n,5,9\n",
        "1;2;0,5\n2;5;1,5\n5;1;2,0\n5;9;0,1\n",
        "1 2 0,5\n2 5 1,5\n5 1 2,0\n5 9 0,1\n",
        "1 2\t0.5\n2 5\t1\n5 1\t2\n5 9\t3\n",
        "1 2 {'weight': 3, 'colour': 'red'}\n2 5 {}\n5 1 {'weight': 1, 'a': 2}\n5 9 {'weight': 2, 'a': 0}\n",
        "1 2\n2 5 7\n5 1\n5 9 0.5\n",
        "source,target,note\n1,2,\"two\nlines, here\"\n2,5,\n5,1\n5,9,\"say \"\"so\"\"\"\n",
    ] {
        assert_reads(text, "1-2 2-5 5-1 5-9");
    }
}

#[test]
fn labels_are_text() {
    assert_reads("007 7\n7 \"7.0\"\n", "007-7 7-7.0");
    assert_reads("1 2\n2 02\n02 3\n3 1\n1 4\n4 5\n5 6\n", "1-2 2-02 02-3 3-1 1-4 4-5 5-6");
    assert_reads("a#1 b\nb c\nc a#1\n", "a#1-b b-c c-a#1");
    assert_reads("0 5000000000\n5000000000 7\n", "0-5000000000 5000000000-7");
    assert_reads("0 2000000000\n2000000000 7\n", "0-2000000000 2000000000-7");
    assert_reads("a b\nc d\n", "a-b c-d");
    assert_reads("a b\nb 1\n", "a-b b-1");
    assert_reads("node1 node2\nnode3 node4\nnode4 node5\n", "node1-node2 node3-node4 node4-node5");
    assert_reads("a -> b\nb -> c\n", "a-b b-c");
    assert_reads("u v\nv w\n", "u-v v-w");
    assert_reads("NA,nan\nnan,null\n", "NA-nan nan-null");
    assert_reads("0 1 5\n1 2 3\n2 0 1\n", "0-1 1-2 2-0");
    assert_reads("'t Hooft,O'Neil\nO'Neil,\"Smith, J\"\n", "'t_Hooft-O'Neil O'Neil-Smith,_J");
    assert_reads("\"#a\",\"#b\"\n\"#b\",c\n", "#a-#b #b-c");
    assert_reads("\"say \\\"x\\\"\" b\nb c\n", "say_\"x\"-b b-c");
    let latin1 = read("file", b"Jos\xe9,Jos\xe8\nJos\xe8,Ana\n").unwrap();
    assert_eq!((latin1.node_count(), latin1.edge_count()), (3, 2));
}

#[test]
fn labels_with_spaces_in_every_habit_are_the_same_graph() {
    for text in [
        "New York,Los Angeles\nLos Angeles,Reno\nReno,New York\n",
        "New York\tLos Angeles\nLos Angeles\tReno\nReno\tNew York\n",
        "\"New York\" \"Los Angeles\"\n\"Los Angeles\" Reno\nReno \"New York\"\n",
        "'New York' 'Los Angeles'\n'Los Angeles' 'Reno'\n'Reno' 'New York'\n",
        "\"New York\", \"Los Angeles\"\n\"Los Angeles\", \"Reno\"\n\"Reno\", \"New York\"\n",
        "Flights\n\nFROM;TO\nNew York;Los Angeles\nLos Angeles;Reno\nReno;New York\n",
        "city_a,city_b\nNew York,Los Angeles\nLos Angeles,Reno\nReno,New York\n",
        "here,there,miles\nNew York,Los Angeles,2450\nLos Angeles,Reno,390\nReno,New York,2400\n",
        "0,New York,Los Angeles\n1,Los Angeles,Reno\n2,Reno,New York\n",
        "New York,Los Angeles,a;b\nLos Angeles,Reno,c;d\nReno,New York,e;f\n",
    ] {
        assert_reads(text, "New_York-Los_Angeles Los_Angeles-Reno Reno-New_York");
    }
}

#[test]
fn utf16_and_gzip_are_undone() {
    let text = "\u{feff}Source\tTarget\r\nZoë\t李\r\n李\tAnn\r\n";
    assert_reads(text.encode_utf16().flat_map(u16::to_le_bytes).collect_vec(), "Zoë-李 李-Ann");
    assert_reads(text.encode_utf16().flat_map(u16::to_be_bytes).collect_vec(), "Zoë-李 李-Ann");
    let gzip = |part: &str| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(part.as_bytes()).unwrap();
        encoder.finish().unwrap()
    };
    let members = [gzip("1 2\n"), gzip("2 3\n")].concat();
    assert_reads(&members, "1-2 2-3");
    assert_refused("file", &members[..members.len() - 9], None, "cut short");
}

#[test]
fn what_is_broken_or_ambiguous_is_refused_with_its_line() {
    let friends = "ann,bob\nbob,cy\ncy,dee\ndee,ann\nann,cy\nbob,dee\ndee,eve\neve,ann\n";
    let numbers = "1,2\n2,3\n3,1\n3,4\n4,5\n5,1\n5,2\n4,2\n";
    for (text, line, part) in [
        ("1 2\n3\n4 5\n", 2, "needs both"),
        ("1,2\n3,\n4,5\n", 2, "column 2 is empty"),
        ("1\t2\t5\n3\t\t5\n4\t5\t5\n", 2, "column 2 is empty"),
        ("1 2\n2 3 3 4\n4 5\n", 2, "4 cells"),
        ("Reno Boston\nNew York Boston\n", 2, "quotes"),
        ("New York Boston\nReno Boston\nReno Miami\n", 2, "quotes"),
        ("Boston Reno\nBoston Route 66\n", 2, "quotes"),
        ("source,target\nann,bob\nSmith, J,ann\nbob,cy\n", 3, "quotes"),
        ("a,b\nb,\"c\nc,d\n", 2, "never closed"),
        ("a,b\nb,\"c\nc,d\"\nd,e\n", 2, "not closed"),
        ("a,b\n\"b\"x,c\nc,d\n", 2, "closing quote"),
        ("Smith, J;Doe, J\nDoe, J;Roe, R\n", 1, "--delimiter"),
        ("a b 0,5\nb c 1,5\n", 1, "--delimiter"),
        ("ann,#rust\n#rust,#go\nbob,ann\n", 2, "--no-comments"),
        ("a,b\nb,c # why\n", 2, "comment"),
        ("source,target\na,b\nsource,target\nb,c\n", 1, "--header"),
        (&format!("Person,Friend\n{friends}"), 1, "--header"),
        ("8 8\n1 2\n2 3\n3 4\n4 5\n5 6\n6 7\n7 8\n8 1\n", 1, "numbers of nodes and edges"),
        ("0,4,7\n1,7,9\n2,9,4\n3,4,5\n", 1, "--columns"),
        ("x y\n3 4 7\n5 7 9\n6 9 4\n", 1, "--columns"),
        (&format!("{numbers}NA,4\n"), 9, "missing value"),
        (&format!("{numbers}#N/A,4\n"), 9, "missing value"),
        (&format!("{numbers}1e+05,4\n"), 9, "node 100000 in another spelling"),
        (&numbers.replace('\n', ".0\n"), 1, "node 2 in another spelling"),
        ("(1, 2)\n(2, 3)\n", 1, "bracket"),
        ("4\n7\n9\n", 1, "one column"),
        ("1 2\n2\x003\n", 2, "NUL"),
        ("# Nodes: 99999999999 Edges: 1\n1 2\n", 1, "limit"),
    ] {
        assert_refused("file", text, Some(line), part);
    }
    for (text, part) in [
        ("", "empty"),
        ("# a\n\n", "only comments"),
        ("source,target\n", "no edge"),
        ("PK\x03\x04", "zip"),
        ("<!DOCTYPE html>\n", "web page"),
    ] {
        assert_refused("file", text, None, part);
    }
}

#[test]
fn each_option_resolves_its_ambiguity() {
    let with = |reading: ReadOptions, text: &str| {
        labelled(&reading.network_from(text.as_bytes(), "file", &Silent).unwrap())
    };
    let columns = |list: &str| ReadOptions { columns: Some(list.into()), ..ReadOptions::default() };
    assert_eq!(with(columns("2,3"), "0,4,7\n1,7,9\n2,9,4\n"), edges("4-7 7-9 9-4"));
    assert_eq!(
        with(columns("Paper, CITES"), "year,paper,cites\n1999,a,b\n2001,b,c\n"),
        edges("a-b b-c")
    );
    assert_eq!(
        with(ReadOptions { header: Some(true), ..ReadOptions::default() }, "a,b\na,c\n"),
        edges("a-c")
    );
    assert_eq!(
        with(ReadOptions { header: Some(false), ..ReadOptions::default() }, "from,to\nto,the\n"),
        edges("from-to to-the")
    );
    assert_eq!(
        with(ReadOptions { no_comments: true, ..ReadOptions::default() }, "#a,#b\n#b,c\n"),
        edges("#a-#b #b-c")
    );
    assert_eq!(
        with(
            ReadOptions { delimiter: Some(Delimiter::Semicolon), ..ReadOptions::default() },
            "a,b;c,d\n"
        ),
        edges("a,b-c,d")
    );
    assert_eq!(
        with(ReadOptions { largest_component: true, ..ReadOptions::default() }, "a b\nc d\nd e\n"),
        edges("c-d d-e")
    );
    for wrong in ["1,9", "1,1", "1", "a,z"] {
        assert!(matches!(
            columns(wrong).network_from(&b"1 2\n"[..], "file", &Silent),
            Err(Error::Parameter(_))
        ));
    }
}

#[test]
fn a_declared_size_counts_only_while_the_edges_match_it() {
    let nodes = |text: &str| read("file", text).unwrap().node_count();
    assert_eq!(nodes("# Nodes: 9 Edges: 2\n1 0\n2 1\n"), 9);
    assert_eq!(nodes("# Nodes: 4 Edges: 2\n70 80\n80 90\n"), 4);
    assert_eq!(nodes("# Nodes: 9 Edges: 50\n1 0\n2 1\n"), 3);
}

#[test]
fn other_formats_read_in_their_variants() {
    for (name, text) in [
        (
            "a.txt",
            "%%MatrixMarket matrix coordinate real general\n% note\n\n4 4 3\n1 2 .5\n2 1 .5\n3 2 1e3\n",
        ),
        ("a.graph", "% note\n4 2\n2\n1 3\n2\n\n"),
        ("a.metis.gz", "4 2 0\n2\n1 3\n2"),
        ("a.graph", "4 2 111 2\n9 5 5 2 7\n9 5 5 1 7 3 7\n9 5 5 2 7\n9 5 5\n"),
        (
            "a",
            "*Network n\n*Vertices 4\n*Arcs\n1 2 0.5\n*Edges :2 \"kin\"\n3 2\n*Partition p\n*Vertices 4\n1\n1\n2\n2\n",
        ),
        ("a", "*vertices 4\n1 \"1\" 0.1 0.2\n3 3\n*edgeslist\n2 1 3\n"),
        ("a", "*Vertices 4\n*Matrix\n0 1 0 0\n1 0 1 0\n0 1 0 0\n0 0 0 0\n"),
        (
            "a",
            "# note\ngraph[edge[source 1 target 2]node[id 1 graphics[id 9]]node[id 2 note \"a ]\nb\"]node[id 3]node[id 7 label \"4\"]edge[source 3 target 2]]",
        ),
        (
            "a",
            "<?xml version='1.0'?><!-- c --><g:graphml xmlns:g='u'><g:graph><g:edge source='1' target='2'/><g:node id='1'><g:data><node id='x'/></g:data></g:node><g:node id='2'><g:graph><g:node id='3'/></g:graph></g:node><g:node id='4'/><g:edge source='&#51;' target='2'/></g:graph></g:graphml>",
        ),
    ] {
        let network = read(name, text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!((labelled(&network), network.node_count()), (edges("1-2 2-3"), 4), "{text}");
    }
    assert_reads("%%MatrixMarket matrix coordinate pattern symmetric\n3 3\n3 1\n2 1\n", "1-3 1-2");
    let latin1 = b"<?xml version='1.0' encoding='ISO-8859-1'?><graphml><graph><node id='\xe9'/><node id='b'/><edge source='\xe9' target='b'/></graph></graphml>";
    assert_reads(latin1, "é-b");
}

#[test]
fn other_formats_refuse_what_is_broken_or_past_a_limit() {
    let banner = "%%MatrixMarket matrix coordinate real general\n";
    for (name, text, line, part) in [
        ("a", format!("{banner}2 1 5\n3 1 2\n"), 2, "size line is missing"),
        ("a", format!("{banner}3 3 2\n2 1 5\n"), 2, "2 entries are declared"),
        ("a", format!("{banner}3 3 1\n4 1 5\n"), 3, "from 1 to 3"),
        ("a", format!("{banner}99999999999999999999999 99999999999999999999999 1\n"), 2, "limit"),
        ("a.graph", "3 2\n2\n1 3\n".into(), 1, "cut short"),
        ("a.graph", "3 1\n2\n\n2\n".into(), 2, "list it back"),
        ("a.graph", "2 1\n2\n1\n1\n".into(), 4, "one more"),
        ("a.graph", "3000000000 1\n".into(), 1, "limit"),
        ("a", "*Vertices 3000000000\n".into(), 1, "limit"),
        ("a", "*Vertices 2\n*Edges\n1 3\n".into(), 3, "from 1 to 2"),
        ("a", "*Vertices 2\n*Matrix\n0 1\n*Edges\n".into(), 4, "2 by 2"),
        ("a", "graph [\nnode [ id 1 ]\nedge [ source 1 target 2 ]\n]".into(), 3, "no node has that id"),
        ("a", "graph [\nnode [ id 1 ]\nnode [ id 1 ]\n]".into(), 3, "second node"),
        ("a", "graph [\nnode [ id 1 ]\n".into(), 1, "never closed"),
        ("a", format!("graph [\n{}", "a [ ".repeat(100_000)), 2, "nest"),
        ("a", format!("<graphml>\n{}", "<a>".repeat(100_000)), 2, "nest"),
        ("a", "<graphml>\n<graph>\n<node id='1'/>".into(), 3, "cut short"),
        ("a", "<graphml><graph>\n<edge source='1'/></graph></graphml>".into(), 2, "no target"),
        ("a", "<graphml><graph/>\n<graph/></graphml>".into(), 2, "second graph"),
        ("a", "<!DOCTYPE graphml [<!ENTITY e 'x'>]>\n<graphml><graph><node id='&e;'/></graph></graphml>".into(), 2, "broken"),
        ("a", format!("1 2\n{} 3\n", "x".repeat(2 << 20)), 2, "longer than the limit"),
    ] {
        assert_refused(name, text, Some(line), part);
    }
}

#[test]
fn values_and_histograms_are_told_from_edges() {
    let counts = |input_format, text: &str| {
        let sample = ReadOptions { input_format, ..ReadOptions::default() }.sample_from(
            text.as_bytes(),
            "file",
            &Silent,
        )?;
        Ok::<_, Error>(match sample {
            Sample::Values(values) => values.counts().to_vec(),
            Sample::Network(_) => Vec::new(),
        })
    };
    for text in [
        "3\n0\n3\n8\n",
        "# sizes\r\n3.0\r\n\r\n0\r\n3e0\r\n8",
        "Word counts\ncount\n3\n0\n3\n8\n",
        ",degree\n0,3\n1,0\n2,3\n3,8\n",
        "\"\",\"x\"\n\"1\",3\n\"2\",0\n\"3\",3\n\"4\",8\n",
        "Degree;Count\n0;1\n3;2\n5;0\n8;1\n",
        "nodes,count,degree,pk\n4,1,0,0.25\n4,2,3,0.5\n4,1,8,0.25\n",
    ] {
        assert_eq!(counts(None, text).unwrap(), [(0, 1), (3, 2), (8, 1)], "{text:?}");
    }
    assert_eq!(counts(Some(InputFormat::Histogram), "8 1\n3 2\n").unwrap(), [(3, 2), (8, 1)]);
    for edges in ["1 0\n2 0\n3 1\n", "1 2\n2 3\n3 1\n", "1 2\n1 3\n2 3\n"] {
        assert_eq!(counts(None, edges).unwrap(), []);
    }
    for (format, text, part) in [
        (None, "1 36\n2 9\n3 4\n", "line 1: no value of the first column repeats"),
        (None, "3\n2.5\n4\n", "line 2: '2.5' is not a whole number"),
        (None, "3\n-1\n4\n", "line 2"),
        (None, "3\n1.000\n4\n", "line 2"),
        (None, "3\nNA\n4\n", "line 2"),
        (Some(InputFormat::Values), "3 4\n5 6\n", "--columns"),
        (Some(InputFormat::Histogram), "3 4\n3 6\n", "line 2: the value 3 has a second row"),
    ] {
        let error = counts(format, text).unwrap_err().as_typed();
        assert!(error.contains(part), "{text:?}: {error}");
    }
}

/// A graph on nodes 0 to n - 1 in one of the formats, with the file's name.
fn written(format: usize, labels: &[String], pairs: &[[usize; 2]]) -> (&'static str, String) {
    let nodes = || labels.iter().enumerate();
    let each =
        |line: &dyn Fn(usize, usize) -> String| pairs.iter().map(|&[a, b]| line(a, b)).join("");
    let (n, csv) =
        (labels.len(), |node: usize| format!("\"{}\"", labels[node].replace('"', "\"\"")));
    let xml = |node: usize| {
        labels[node].replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
    };
    let around = |node: usize| {
        pairs.iter().filter(move |pair| pair.contains(&node)).map(move |[a, b]| a + b - node + 1)
    };
    match format {
        0..=2 => {
            let delimiter = [",", ";", "\t"][format];
            (
                "a.csv",
                format!(
                    "source{delimiter}target\r\n{}",
                    each(&|a, b| format!("{}{delimiter}{}\r\n", csv(a), csv(b)))
                ),
            )
        }
        3 => (
            "a.gml",
            format!(
                "graph [\n{}{}]",
                nodes().map(|(i, _)| format!("node [ id {i} label \"{}\" ]\n", xml(i))).join(""),
                each(&|a, b| format!("edge [ source {a} target {b} ]\n"))
            ),
        ),
        4 => (
            "a.graphml",
            format!(
                "<graphml><graph>{}{}</graph></graphml>",
                nodes().map(|(i, _)| format!("<node id=\"{}\"/>\n", xml(i))).join(""),
                each(&|a, b| format!("<edge source=\"{}\" target=\"{}\"/>\n", xml(a), xml(b)))
            ),
        ),
        5 => ("a.txt", each(&|a, b| format!("{} {}\n", a + 1, b + 1))),
        6 => (
            "a.mtx",
            format!(
                "%%MatrixMarket matrix coordinate pattern general\n{n} {n} {}\n{}",
                pairs.len(),
                each(&|a, b| format!("{} {}\n", a + 1, b + 1))
            ),
        ),
        7 => (
            "a.net",
            format!("*Vertices {n}\n*Edges\n{}", each(&|a, b| format!("{} {}\n", a + 1, b + 1))),
        ),
        _ => (
            "a.graph",
            format!(
                "{n} {}\n{}",
                pairs.len(),
                nodes().map(|(i, _)| around(i).join(" ") + "\n").join("")
            ),
        ),
    }
}

fn any_graph() -> impl Strategy<Value = (Vec<String>, Vec<[usize; 2]>)> {
    let labels = prop::collection::btree_set("[a-z0-9#%=é][a-z0-9 ,;\"'<&|é]{0,15}[a-z0-9]", 3..12);
    (labels, prop::collection::vec((0..99usize, 1..99usize), 1..40)).prop_map(|(labels, steps)| {
        let n = labels.len();
        let pair = |(first, step): (usize, usize)| [first % n, (first + 1 + step % (n - 1)) % n];
        let pairs = steps.into_iter().map(pair).unique_by(|&[a, b]| (a.min(b), a.max(b)));
        (labels.into_iter().collect(), pairs.collect())
    })
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn every_format_gives_back_the_graph_that_was_written((labels, pairs) in any_graph(), format in 0..9usize) {
        let (name, text) = written(format, &labels, &pairs);
        let label = |node: usize| if format < 5 { labels[node].clone() } else { (node + 1).to_string() };
        let expected: Labelled = pairs.iter().map(|pair| pair.map(label).into()).collect();
        match read(name, &text) {
            Ok(network) => prop_assert_eq!(labelled(&network), expected),
            // A first row of numbers can happen to be the size of the rest.
            Err(error) => prop_assert!(format == 5 && error.to_string().contains("numbers of nodes and edges"), "{error}\n{text}"),
        }
    }

    #[test]
    fn mangled_input_gives_a_graph_or_a_message_of_one_line(
        (labels, pairs) in any_graph(),
        format in 0..9usize,
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..4usize, prop::sample::select(&b"\n\r\t ,;\"'#%*[]<>/{}\\019-\xff"[..])), 1..8),
    ) {
        let (name, text) = written(format, &labels, &pairs);
        let mut bytes = text.into_bytes();
        for (place, kind, byte) in edits {
            let place = place.index(bytes.len());
            match kind {
                0 => bytes[place] = byte,
                1 => bytes.insert(place, byte),
                2 if bytes.len() > 1 => drop(bytes.remove(place)),
                _ => bytes.truncate(place + 1),
            }
        }
        match ReadOptions::default().sample_from(&bytes[..], name, &Silent) {
            Ok(Sample::Network(network)) => prop_assert!(network.edges().all(|[a, b]| b < a && u64::from(a) < network.node_count())),
            Ok(Sample::Values(values)) => prop_assert!(!values.counts().is_empty()),
            Err(error) => prop_assert!(matches!(error, Error::Input { .. }) && !error.to_string().contains(['\n', '\r']), "{error}"),
        }
    }
}
